"""Bringing this process's index up to date, at a cost that depends on how much has changed."""

import threading
import time
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any

import numpy as np
from django.db.models import Case, Count, F, FloatField, OuterRef, QuerySet, Subquery, When
from django.utils import timezone

from bookstore.catalog.index.listing import FACTS, TOTALS, Listing
from bookstore.catalog.index.words import Words
from bookstore.catalog.models import Book, BookGenre, Edition
from bookstore.catalog.popularity import POPULARITY, RATINGS, STARS
from bookstore.core.batches import batched
from bookstore.core.models import Revision
from bookstore.core.revisions import current_revisions

# A book is stamped before its transaction commits, and hosts' clocks differ a little.
LATEST_COMMIT = timedelta(seconds=60)
# Totals change with every rating, so a large shop reads them less often: every 100 s at 100,000.
BOOKS_PER_SECOND_OF_STALE_TOTALS = 1000
# That of the edition on offer or, if all are sold out, the lowest.
_PRICE = Subquery(
    Edition.objects.filter(book=OuterRef("pk"))
    .order_by(Case(When(quantity=0, then=1), default=0), F("price").asc(nulls_last=True))
    .values("price")[:1],
    output_field=FloatField(),
)


@dataclass(frozen=True)
class Index:
    listing: Listing
    words: Words
    catalogue_revision: int
    totals_revisions: tuple[int, int]
    read_at: datetime
    recent_stamps: dict[datetime, int]  # Within LATEST_COMMIT of `read_at`: how many books each.
    totals_read_at: float = field(default_factory=time.monotonic)


_kept: list[Index] = []
_updating = threading.Lock()


def current_index() -> Index:
    if _kept and not _is_behind(index := _kept[0], current_revisions()):
        return index
    with _updating:
        # The request's own revisions may be older than those of the thread that it waited for.
        revisions = Revision.current()
        _kept[:] = [_caught_up(_kept[0], revisions) if _kept else _read_all(revisions)]
        return _kept[0]


def _is_behind(index: Index, revisions: dict[str, int]) -> bool:
    changed = index.catalogue_revision != revisions[Revision.Topic.CATALOGUE]
    return changed or _totals_are_due(index, revisions)


def _totals_are_due(index: Index, revisions: dict[str, int]) -> bool:
    due = index.totals_read_at + len(index.listing) // BOOKS_PER_SECOND_OF_STALE_TOTALS
    return index.totals_revisions != _totals_revisions(revisions) and time.monotonic() >= due


def _totals_revisions(revisions: dict[str, int]) -> tuple[int, int]:
    """A new model means that ratings have been weighed again."""
    return revisions[Revision.Topic.ACTIVITY], revisions[Revision.Topic.MODEL]


def _caught_up(index: Index, revisions: dict[str, int]) -> Index:
    revision = revisions[Revision.Topic.CATALOGUE]
    if revision != index.catalogue_revision:
        index = _with_changes(index, revision) or _read_all(revisions)
    if _totals_are_due(index, revisions):
        totals = _weighed(Book.objects.exclude(rating_count=0, copies_sold=0))
        index = replace(
            index,
            listing=index.listing.with_totals(list(totals.values_list("pk", *TOTALS))),
            totals_revisions=_totals_revisions(revisions),
            totals_read_at=time.monotonic(),
        )
    return index


def _read_all(revisions: dict[str, int]) -> Index:
    now = timezone.now()
    stamps = _stamps_since(now)
    listing, texts = _read(Book.objects.all(), BookGenre.objects.all())
    catalogue, totals = revisions[Revision.Topic.CATALOGUE], _totals_revisions(revisions)
    return Index(listing, Words().with_texts(texts), catalogue, totals, now, stamps)


def _with_changes(index: Index, revision: int) -> Index | None:
    """None if it is better to read everything, as after a large import or a restore."""
    now = timezone.now()
    stamps = _stamps_since(index.read_at)
    unseen = [stamp for stamp, books in stamps.items() if books > index.recent_stamps.get(stamp, 0)]
    changed = sum(stamps[stamp] for stamp in unseen)
    if revision < index.catalogue_revision or changed > len(index.listing) / 2:
        return None
    listing = index.listing
    texts: dict[int, str] = {}
    for batch in batched(unseen):
        books = Book.objects.filter(updated_at__in=batch)
        some, their_texts = _read(books, BookGenre.objects.filter(book__in=books))
        listing = listing.with_books(some)
        texts |= their_texts
    if len(listing) != Book.objects.count():
        existing = np.fromiter(Book.objects.values_list("pk", flat=True), np.int64)
        listing = listing.without(listing.ids[np.isin(listing.ids, existing, invert=True)])
    return replace(
        index,
        listing=listing,
        words=index.words.with_texts(texts),
        catalogue_revision=revision,
        read_at=now,
        recent_stamps={stamp: n for stamp, n in stamps.items() if stamp >= now - LATEST_COMMIT},
    )


def _stamps_since(moment: datetime) -> dict[datetime, int]:
    """An import gives a whole batch one stamp, so there are few."""
    books = Book.objects.filter(updated_at__gte=moment - LATEST_COMMIT)
    return dict(books.values_list("updated_at").annotate(books=Count("*")))


def _weighed(books: QuerySet[Book]) -> QuerySet[Any]:
    return books.annotate(weighed_ratings=RATINGS, weighed_stars=STARS, popularity=POPULARITY)


def _read(books: QuerySet[Book], links: QuerySet[BookGenre]) -> tuple[Listing, dict[int, str]]:
    rows: list[Any] = sorted(_weighed(books).annotate(price=_PRICE).values_list(*FACTS))
    listing = Listing.of(rows, list(links.order_by().values_list("book_id", "genre_id")))
    return listing, {row[0]: row[-1] for row in rows}
