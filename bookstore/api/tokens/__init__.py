"""A reader's tokens: the page that manages them, and the same as endpoints."""
