"""Timings of what users wait for, each beside a floor or a peer. See docs/performance.md."""
