"""How ratings are spread over the half stars."""

from functools import lru_cache
from typing import NamedTuple

from django.db.models import Count, QuerySet

from bookstore.catalog.cards import BookCard
from bookstore.readers.models import HALF_STARS, Rating
from bookstore.readers.totals import counted_ratings

# Counting is slow for a much-rated book, and a few more ratings do not change its shape.
RECOUNTED_EVERY = 200
ALWAYS_RECOUNTED_BELOW = 2000


class Bar(NamedTuple):
    stars: float
    ratings: int
    share: int  # Percent of all.
    height: int  # Percent of the tallest.


def book_histogram(book: BookCard) -> list[Bar]:
    if book.rating_count < ALWAYS_RECOUNTED_BELOW:
        return _histogram(counted_ratings().filter(book_id=book.id)) if book.rating_count else []
    return _kept_histogram(book.id, book.rating_count // RECOUNTED_EVERY)


def reader_histogram(reader_id: int) -> list[Bar]:
    return _histogram(Rating.objects.filter(reader_id=reader_id))


@lru_cache(maxsize=4096)
def _kept_histogram(book_id: int, generation: int) -> list[Bar]:
    return _histogram(counted_ratings().filter(book_id=book_id))


def _histogram(ratings: QuerySet[Rating]) -> list[Bar]:
    """Empty if there are no ratings."""
    counts: dict[float, int] = dict(ratings.values_list("stars").annotate(count=Count("*")))
    if not counts:
        return []
    total, tallest = sum(counts.values()), max(counts.values())
    return [
        Bar(stars, count, round(100 * count / total), round(100 * count / tallest))
        for stars, count in (dict.fromkeys(HALF_STARS, 0) | counts).items()
    ]
