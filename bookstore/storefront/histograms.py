"""How ratings are spread over the half stars."""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from django.db.models import Count, F, Sum

from bookstore.catalog.cards import BookCard
from bookstore.core.models import Revision
from bookstore.core.prepared import prepared_filter
from bookstore.core.revisions import current_revisions
from bookstore.readers.models import HALF_STARS, IS_SELF_REPORTED, Rating, Reader

# Counting is slow for a much-rated book, and a few more ratings do not change its shape.
RECOUNTED_EVERY = 200
ALWAYS_RECOUNTED_BELOW = 2000

_BY_STARS = Rating.objects.order_by().values_list("stars")
_all_of_reader = prepared_filter(_BY_STARS.annotate(total=Count("*")), "reader")
_all_of_book = prepared_filter(_BY_STARS.annotate(total=Count("*")), "book")
_EXCLUDED = Reader.objects.filter(excluded=True).values_list("pk")
_excluded_after = prepared_filter(_EXCLUDED, "pk__gt")
_excluded_of_book = prepared_filter(
    _BY_STARS.filter(reader__in=_EXCLUDED).annotate(total=Count("*")), "book"
)
_distrusted_of_book = prepared_filter(
    _BY_STARS.filter(IS_SELF_REPORTED, reader__excluded=False).annotate(
        total=Sum(1 - F("reader__trust"))
    ),
    "book",
)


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
    return _histogram(Counter(dict(_all_of_reader(reader_id))))


@lru_cache(maxsize=4096)
def _kept_histogram(book_id: int, all_trusted: bool, generation: int, revision: int) -> list[Bar]:
    return _of_book(book_id, all_trusted)


def _of_book(book_id: int, all_trusted: bool) -> list[Bar]:
    """The index alone gives the counts, so the few that weigh less are taken off afterwards."""
    counts = Counter(dict(_all_of_book(book_id)))
    if _excluded_after(0):  # Most shops have none.
        counts.subtract(dict(_excluded_of_book(book_id)))
    if not all_trusted:
        counts.subtract(dict(_distrusted_of_book(book_id)))
    return _histogram(counts)


def _histogram(found: Counter[float]) -> list[Bar]:
    """Empty if there are no ratings."""
    counts = {stars: found[stars] for stars in HALF_STARS}
    total, tallest = sum(counts.values()), max(counts.values())
    return [
        Bar(stars, count, round(100 * count / total), round(100 * count / tallest))
        for stars, count in counts.items()
        if total > 0
    ]
