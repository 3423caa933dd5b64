"""Keeps the columns of Book that are derived from its authors, genres, series and editions."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from typing import Any

from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from bookstore.catalog.genre_audiences import Readership, by_genres
from bookstore.catalog.index.terms import search_text
from bookstore.catalog.models import Book, BookGenre, BookIdentifier, Credit, Edition
from bookstore.catalog.roles import Role
from bookstore.catalog.titles import title_key
from bookstore.core.batches import batched
from bookstore.core.bulk import insert_rows, update_rows
from bookstore.core.models import Revision
from bookstore.core.text import slug_for

AUTHORS_IN_BYLINE = 3


@transaction.atomic
def refresh_books(book_ids: Iterable[int]) -> None:
    """Call this last after any change to books or to what they are linked to, deletion included."""
    for batch in batched(sorted(set(book_ids))):
        _refresh(batch)
    Revision.bump(Revision.Topic.CATALOGUE)


def _refresh(book_ids: list[int]) -> None:
    authors = _by_book(Credit.objects.all(), book_ids, "author__name", "role")
    genres = _by_book(BookGenre.objects.all(), book_ids, "genre_id", "genre__name")
    editions = _by_book(
        Edition.objects.all(), book_ids, "pages", "quantity", "received_on", "published_on"
    )
    books = Book.objects.filter(pk__in=book_ids).values_list(
        *("pk", "public_id", "title", "other_titles", "series__name", "volume"),
        *("keywords", "tags", *Readership._fields),
    )
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    derived = {}
    for book_id, _, title, other_titles, series, volume, keywords, tags, *stored in books:
        names = [row.author__name for row in authors[book_id]]
        writers = [row.author__name for row in authors[book_id] if row.role == Role.AUTHOR]
        stock = [edition.quantity != 0 for edition in editions[book_id]]
        pages = next((edition.pages for edition in editions[book_id] if edition.pages), None)
        genre_names = [row.genre__name for row in genres[book_id]]
        derived[book_id] = {
            **by_genres(
                Readership(*stored), genre_names, [title, *keywords, *tags], pages
            )._asdict(),
            "slug": slug_for(title),
            "title_key": title_key(title),
            "byline": ", ".join((writers or names)[:AUTHORS_IN_BYLINE])[:500],
            "search_text": search_text(title, [*other_titles, *names, place_text(series, volume)]),
            "main_genre_id": genres[book_id][0].genre_id if genres[book_id] else None,
            "pages": pages,
            "in_stock": any(stock) or not stock,
            "arrived_on": connection.ops.adapt_datefield_value(_arrival(editions[book_id])),
            "updated_at": now,
        }
    if not derived:
        return
    columns = list(next(iter(derived.values())))
    update_rows(Book, columns, ([*values.values(), pk] for pk, values in derived.items()))
    scheme = BookIdentifier.Scheme.BOOK_ID.value
    own_ids = [(book_id, scheme, public_id) for book_id, public_id, *_ in books]
    insert_rows(BookIdentifier, ["book_id", "scheme", "value"], own_ids, ignore_conflicts=True)


def place_text(series: str | None, volume: float | None) -> str:
    return f"{series} {volume:g}" if series and volume else series or ""


def _arrival(editions: list[Any]) -> date | None:
    """The earliest, because a reprint does not make a book new."""
    days = (edition.received_on or edition.published_on for edition in editions)
    return min(filter(None, days), default=None)


def _by_book(rows: QuerySet[Any], book_ids: list[int], *fields: str) -> dict[int, list[Any]]:
    grouped = defaultdict(list)
    for row in rows.filter(book_id__in=book_ids).values_list("book_id", *fields, named=True):
        grouped[row.book_id].append(row)
    return grouped
