"""Writing drafts to the database."""

from collections.abc import Mapping, Sequence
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
from bookstore.catalog.refresh import refresh_books
from bookstore.core.batches import batched
from bookstore.core.bulk import insert_rows, insert_values, lock_rows, rows_among, update_values
from bookstore.core.text import name_key, slug_for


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
    _save_links(books, "authors", Credit, Author)
    _save_links(books, "genres", BookGenre, Genre)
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


def _save_links(
    books: Sequence[BookDraft],
    field: str,
    link: type[Credit | BookGenre],
    model: type[Author | Genre],
) -> None:
    books = [book for book in books if field in book.changes]
    keys = {name: name_key(name) for book in books for name in book[field]}
    pks = _named(model, keys)
    target = model.__name__.lower()
    relinked = [book.pk for book in books if book.pk and book.stored[field]]
    # Of two people with one name, a book keeps the one that it has.
    links = rows_among(link, ["book_id", f"{target}__key", f"{target}_id"], "book_id", relinked)
    kept = {(book, key): pk for book, key, pk in links}
    for batch in batched(relinked):
        link._default_manager.filter(book_id__in=batch).delete()
    rows = [
        (book.pk, kept.get((book.pk, keys[name])) or pks[keys[name]], position)
        for book in books
        for position, name in enumerate(book[field])
    ]
    insert_rows(link, ["book_id", f"{target}_id", "position"], rows)


def _named(model: type[Author | Genre], keys: Mapping[str, str]) -> dict[str, int]:
    """The oldest row with each name's key, made if there is none."""

    def find(wanted: set[str]) -> dict[str, int]:
        return dict(sorted(rows_among(model, ["key", "id"], "key", wanted), reverse=True))

    pks = find(set(keys.values()))
    missing: dict[str, str] = {}
    for name, key in keys.items():
        if key not in pks:
            missing.setdefault(key, name)
    insert_values(
        model, [{"name": name, "key": key, "slug": slug_for(name)} for key, name in missing.items()]
    )
    return pks | find(set(missing))
