"""How ratings are spread over the half stars."""

from functools import lru_cache
from typing import NamedTuple

from django.db.models import Count, QuerySet

from bookstore.catalog.cards import BookCard
from bookstore.core.models import Revision
from bookstore.core.revisions import current_revisions
from bookstore.readers.models import HALF_STARS, Rating, Reader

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
        return _of_book(book.id) if book.rating_count else []
    # Excluding or deleting a reader, and merging books, each change the display's revision.
    revision = current_revisions()[Revision.Topic.DISPLAY]
    return _kept_histogram(book.id, book.rating_count // RECOUNTED_EVERY, revision)


def reader_histogram(reader_id: int) -> list[Bar]:
    return _histogram(Rating.objects.filter(reader_id=reader_id))


@lru_cache(maxsize=4096)
def _kept_histogram(book_id: int, generation: int, revision: int) -> list[Bar]:
    return _of_book(book_id)


def _of_book(book_id: int) -> list[Bar]:
    ratings = Rating.objects.filter(book_id=book_id)
    # Where nobody is excluded, the index alone gives the counts.
    excluded = list(Reader.objects.filter(excluded=True).values_list("pk", flat=True))
    return _histogram(ratings.exclude(reader_id__in=excluded) if excluded else ratings)


def _histogram(ratings: QuerySet[Rating]) -> list[Bar]:
    """Empty if there are no ratings."""
    found = dict(ratings.order_by().values_list("stars").annotate(count=Count("*")))
    counts = {stars: found.get(stars, 0) for stars in HALF_STARS}
    total, tallest = sum(counts.values()), max(counts.values())
    return [
        Bar(stars, count, round(100 * count / total), round(100 * count / tallest))
        for stars, count in counts.items()
        if total
    ]
