"""Writing drafts to the database."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.db import transaction

from bookstore.catalog.importing.drafts import BookDraft
from bookstore.catalog.models import (
    Author,
    Book,
    BookGenre,
    BookIdentifier,
    Credit,
    Edition,
    Genre,
    Series,
)
from bookstore.catalog.people import read_contributor
from bookstore.catalog.refresh import refresh_books
from bookstore.core.batches import batched
from bookstore.core.bulk import insert_rows, insert_values, lock_rows, rows_among, update_values
from bookstore.core.text import accents_clash, name_key, slug_for


@transaction.atomic
def save_drafts(books: Sequence[BookDraft], series: Mapping[BookDraft, Series]) -> None:
    """Writes only the values that changed, so other edits made meanwhile are kept."""
    stored = {book.pk: book for book in books if book.pk}
    for batch in batched(sorted(stored)):
        lock_rows(Book.objects.filter(pk__in=batch))
    _create_series([series[book] for book in books if book in series])
    update_values(Book, {pk: _columns(book, series) for pk, book in stored.items()})
    new = {book["public_id"]: book for book in books if not book.pk}
    insert_values(Book, [_columns(book, series) for book in new.values()])
    for public_id, pk in rows_among(Book, ["public_id", "id"], "public_id", new):
        new[public_id].pk = pk
    insert_rows(
        BookIdentifier,
        ["book_id", "scheme", "value"],
        [(book.pk, *identifier) for book in books for identifier in book.new_identifiers],
    )
    _save_credits([book for book in books if "authors" in book.changes])
    _save_genres([book for book in books if "genres" in book.changes])
    editions = [(book.pk, edition) for book in books for edition in book.editions]
    update_values(Edition, {edition.pk: edition.changes for _, edition in editions if edition.pk})
    insert_values(Edition, [{"book_id": pk, **e.changes} for pk, e in editions if not e.pk])
    refresh_books(book.pk for book in books if book.pk)


def _columns(book: BookDraft, series: Mapping[BookDraft, Series]) -> dict[str, Any]:
    columns = {
        name: value
        for name, value in book.changes.items()
        if name not in ("authors", "genres", "series")
    }
    return columns | ({"series_id": series[book].pk} if book in series else {})


def _create_series(series: list[Series]) -> None:
    unsaved = list({id(each): each for each in series if each.pk is None}.values())
    for each in unsaved:
        each.fill_derived()
    Series.objects.bulk_create(unsaved)


def _save_credits(books: Sequence[BookDraft]) -> None:
    people = {book: list(map(read_contributor, book["authors"])) for book in books}
    pks = _named(Author, [person.name for each in people.values() for person in each])
    # Of two people with one name, a book keeps the one that it has.
    columns = ["book_id", "author__key", "author_id"]
    links = rows_among(Credit, columns, "book_id", _relinked(books, "authors"))
    kept = {(book, key): pk for book, key, pk in links}
    rows = [
        (book.pk, kept.get((book.pk, name_key(name))) or pks[name], role, position)
        for book in books
        for position, (name, role) in enumerate(people[book])
    ]
    _replace_links(Credit, _relinked(books, "authors"), ["author_id", "role"], rows)


def _save_genres(books: Sequence[BookDraft]) -> None:
    pks = _named(Genre, [name for book in books for name in book["genres"]])
    rows = [(book.pk, pks[name], at) for book in books for at, name in enumerate(book["genres"])]
    _replace_links(BookGenre, _relinked(books, "genres"), ["genre_id"], rows)


def _relinked(books: Sequence[BookDraft], field: str) -> list[int]:
    return [book.pk for book in books if book.pk and book.stored[field]]


def _replace_links(
    link: type[Credit | BookGenre], book_ids: list[int], columns: list[str], rows: Sequence[Any]
) -> None:
    for batch in batched(book_ids):
        link._default_manager.filter(book_id__in=batch).delete()
    insert_rows(link, ["book_id", *columns, "position"], rows)


def _named(model: type[Author | Genre], names: Sequence[str]) -> dict[str, int]:
    """The oldest row with each name, made if there is none. Thúy and Thủy are two people."""
    keys = {name: name_key(name) for name in names}
    stored: dict[str, list[tuple[int, str]]] = defaultdict(list)

    def load(wanted: Iterable[str]) -> None:
        for pk, key, name in sorted(rows_among(model, ["id", "key", "name"], "key", set(wanted))):
            stored[key].append((pk, name))

    def find(name: str) -> int | None:
        alike = stored[keys[name]]
        return next((pk for pk, n in alike if model is Genre or not accents_clash(n, name)), None)

    load(keys.values())
    missing = []
    for name, key in keys.items():
        if find(name) is None:
            missing.append({"name": name, "key": key, "slug": slug_for(name)})
            stored[key].append((0, name))
    insert_values(model, missing)
    for row in missing:
        stored[row["key"]] = []
    load(row["key"] for row in missing)
    return {name: pk for name in keys if (pk := find(name))}
