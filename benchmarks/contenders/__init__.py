"""Grundy's engine and its peers. Each work runs in a process, and an environment, of its own."""
