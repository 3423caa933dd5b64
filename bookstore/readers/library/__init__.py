"""Bringing a reader's library from another site, and taking it away again."""
