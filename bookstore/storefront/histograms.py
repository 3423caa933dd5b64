"""How ratings are spread over the half stars."""

from functools import lru_cache
from typing import NamedTuple

from bookstore.catalog.cards import BookCard
from bookstore.core.sql import fetch_all
from bookstore.readers.models import HALF_STARS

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
        return _histogram("book_id", book.id) if book.rating_count else []
    return _kept_histogram(book.id, book.rating_count // RECOUNTED_EVERY)


def reader_histogram(reader_id: int) -> list[Bar]:
    return _histogram("reader_id", reader_id)


@lru_cache(maxsize=4096)
def _kept_histogram(book_id: int, generation: int) -> list[Bar]:
    return _histogram("book_id", book_id)


def _histogram(column: str, value: int) -> list[Bar]:
    """Empty if there are no ratings."""
    sql = f"SELECT stars, COUNT(*) FROM readers_rating WHERE {column} = %s GROUP BY stars"
    counts: dict[float, int] = dict(fetch_all(sql, [value]))
    if not counts:
        return []
    total, tallest = sum(counts.values()), max(counts.values())
    return [
        Bar(stars, count, round(100 * count / total), round(100 * count / tallest))
        for stars, count in (dict.fromkeys(HALF_STARS, 0) | counts).items()
    ]
