"""Timings of what users wait for, each beside the release or a peer. See docs/performance.md."""
