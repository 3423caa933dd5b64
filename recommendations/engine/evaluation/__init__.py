"""Offline evaluation: hide some of what readers did, build on the rest, and compare."""
