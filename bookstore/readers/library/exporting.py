"""All that the shop holds of a reader's books, as rows that import back whole."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from django.db.models import QuerySet

from bookstore.catalog.models import Book, BookIdentifier, Credit, Edition
from bookstore.catalog.people import AuthorColumn
from bookstore.catalog.roles import Contributor, Role
from bookstore.core.batches import batched
from bookstore.core.tables.cells import Code
from bookstore.core.tables.lists import join_list
from bookstore.readers.library.entries import Entry
from bookstore.readers.library.kept_rows import unmatched_rows
from bookstore.readers.models import Reader

HEADER = (
    *("book_id", "rating", "rated_at", "status", "status_at"),
    *("title", "authors", "year", "isbn", "goodreads_id"),
    *("series", "volume", "last_volume"),
)
_UNDATED = datetime.min.replace(tzinfo=UTC)


def library_rows(reader: Reader) -> Iterator[list[Any]]:
    """In the reader's order, and then the rows that are waiting for their books."""
    waiting = [
        Entry.from_json(row) for row in unmatched_rows(reader).values_list("entry", flat=True)
    ]
    for entry in [*_own_entries(reader), *waiting]:
        yield [
            Code(entry.book_id),
            _number(entry.stars),
            entry.rated_at.isoformat() if entry.rated_at else None,
            entry.status,
            entry.status_at.isoformat() if entry.status_at else None,
            entry.title,
            join_list(entry.authors, AuthorColumn().split),
            entry.year,
            Code("; ".join(entry.isbns)),
            Code(entry.goodreads_id),
            entry.series,
            _number(entry.volume),
            _number(entry.last_volume),
        ]


def _number(number: float | None) -> str | None:
    return None if number is None else f"{number:g}"


def _own_entries(reader: Reader) -> list[Entry]:
    statuses, ratings = list(reader.statuses.all()), list(reader.ratings.all())
    places = {row.book_id: (row.changed_at or _UNDATED, row.position) for row in statuses}
    places |= {row.book_id: (row.rated_at or _UNDATED, row.position) for row in ratings}
    entries: dict[int, Entry] = {}
    for batch in batched(places):
        entries |= _described(Book.objects.filter(pk__in=batch))
    for status in statuses:
        entries[status.book_id].status = status.status
        entries[status.book_id].status_at = status.changed_at
    for rating in ratings:
        entries[rating.book_id].stars = rating.stars
        entries[rating.book_id].rated_at = rating.rated_at
    return [entries[pk] for pk in sorted(places, key=places.__getitem__)]


def _described(books: QuerySet[Book]) -> dict[int, Entry]:
    """With enough for another shop, whose ids are different, to find each one."""
    columns = ("title", "year", "volume", "last_volume")
    entries = {
        pk: Entry(book_id=book_id, series=series or "", **dict(zip(columns, values, strict=True)))
        for pk, book_id, series, *values in books.values_list(
            "pk", "public_id", "series__name", *columns
        )
    }
    credits = Credit.objects.filter(book__in=books).values_list("book", "author__name", "role")
    for pk, name, role in credits:
        entries[pk].authors.append(str(Contributor(name, Role(role))))
    for pk, isbn in Edition.objects.filter(book__in=books).values_list("book", "isbn"):
        if isbn and not entries[pk].isbns:
            entries[pk].isbns.append(isbn)
    ids = BookIdentifier.objects.filter(book__in=books, scheme=BookIdentifier.Scheme.GOODREADS)
    for pk, value in ids.order_by("-pk").values_list("book", "value"):
        entries[pk].goodreads_id = value
    return entries
