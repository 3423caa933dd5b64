"""The figures that every average and public order rests on, and that new accounts hardly move."""

from django.db.models import F
from django.db.models.functions import Greatest

RATINGS, STARS = F("trusted_ratings"), F("trusted_stars")
# How many have read a book. Browse, search and the shelves of a shop with no model all use it.
POPULARITY = RATINGS + Greatest("copies_sold", 0)


def average_stars(trusted_stars: float, trusted_ratings: float) -> float | None:
    return trusted_stars / trusted_ratings if trusted_ratings else None
