"""Turns "something like Matilda, but funnier, for a ten-year-old" into a wish and its filters."""

from recommendations.wishes.reading import LONGEST_WISH, MOST_BOOKS, Asked, Understood, read_wish

__all__ = ["LONGEST_WISH", "MOST_BOOKS", "Asked", "Understood", "read_wish"]
