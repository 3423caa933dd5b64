"""How ratings are spread over the half stars."""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from django.db.models import Count, F, QuerySet, Sum

from bookstore.catalog.cards import BookCard
from bookstore.core.models import Revision
from bookstore.core.revisions import current_revisions
from bookstore.readers.models import HALF_STARS, IS_SELF_REPORTED, Rating, Reader

# Counting is slow for a much-rated book, and a few more ratings do not change its shape.
RECOUNTED_EVERY = 200
ALWAYS_RECOUNTED_BELOW = 2000


class Bar(NamedTuple):
    stars: float
    ratings: float
    share: int  # Percent of all.
    height: int  # Percent of the tallest.


def book_histogram(book: BookCard) -> list[Bar]:
    """Weighed by trust, as the average beside it is."""
    if not book.rating_count:
        return []
    all_trusted = book.trusted_ratings == book.rating_count
    if book.rating_count < ALWAYS_RECOUNTED_BELOW:
        return _of_book(book.id, all_trusted)
    # Excluding or deleting a reader, and merging books, each change the display's revision.
    revision = current_revisions()[Revision.Topic.DISPLAY]
    generation = int(book.rating_count + book.trusted_ratings) // RECOUNTED_EVERY
    return _kept_histogram(book.id, all_trusted, generation, revision)


def reader_histogram(reader_id: int) -> list[Bar]:
    return _histogram(_by_stars(Rating.objects.filter(reader_id=reader_id), Count("*")))


@lru_cache(maxsize=4096)
def _kept_histogram(book_id: int, all_trusted: bool, generation: int, revision: int) -> list[Bar]:
    return _of_book(book_id, all_trusted)


def _of_book(book_id: int, all_trusted: bool) -> list[Bar]:
    ratings = Rating.objects.filter(book_id=book_id)
    # Where nobody is excluded, the index alone gives the counts.
    if excluded := list(Reader.objects.filter(excluded=True).values_list("pk", flat=True)):
        ratings = ratings.exclude(reader_id__in=excluded)
    counts = _by_stars(ratings, Count("*"))
    if not all_trusted:
        own = ratings.filter(IS_SELF_REPORTED)
        counts.subtract(_by_stars(own, Sum(1 - F("reader__trust"))))
    return _histogram(counts)


def _by_stars(ratings: QuerySet[Rating], total: Count | Sum) -> Counter[float]:
    return Counter(dict(ratings.order_by().values_list("stars").annotate(total=total)))


def _histogram(found: Counter[float]) -> list[Bar]:
    """Empty if there are no ratings."""
    counts = {stars: found[stars] for stars in HALF_STARS}
    total, tallest = sum(counts.values()), max(counts.values())
    return [
        Bar(stars, count, round(100 * count / total), round(100 * count / tallest))
        for stars, count in counts.items()
        if total > 0
    ]
