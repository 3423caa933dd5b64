"""Recommendations, with a reader and without."""
