"""Changes to many books at once. They take an import's short turns, so readers hardly wait."""

from collections.abc import Iterable

from django.db.models import F

from bookstore.catalog.audiences import AudienceSource
from bookstore.catalog.models import Book, BookGenre, Genre
from bookstore.catalog.refresh import refresh_books
from bookstore.core.batches import batched
from bookstore.core.importing.run import ImportRun


def set_hidden(*, book_ids: Iterable[int], hidden: bool) -> None:
    _update(book_ids, hidden=hidden)


def set_audience(*, book_ids: Iterable[int], audience: str, erotica: bool | None) -> None:
    """As staff's choice. A blank `audience`, or None for `erotica`, leaves that as it is."""
    values: dict[str, object] = {}
    if audience:
        values |= {"audience": audience, "audience_source": AudienceSource.STAFF}
    if erotica is not None:
        values |= {"erotica": erotica, "erotica_source": AudienceSource.STAFF}
    _update(book_ids, **values)


def _update(book_ids: Iterable[int], **values: object) -> None:
    run = ImportRun()
    for batch in batched(sorted(book_ids)):
        with run.batch():
            Book.objects.filter(pk__in=batch).update(**values)
            refresh_books(batch)


def set_main_genre(*, book_ids: Iterable[int], genre: Genre, keep_others: bool) -> None:
    run = ImportRun()
    for batch in batched(sorted(book_ids)):
        with run.batch():
            links = BookGenre.objects.filter(book__in=batch)
            (links.filter(genre=genre) if keep_others else links).delete()
            links.update(position=F("position") + 1)
            BookGenre.objects.bulk_create(BookGenre(book_id=pk, genre=genre) for pk in batch)
            refresh_books(batch)
