"""Changes to many books at once. They take an import's short turns, so readers hardly wait.

Each is an `Edit` of long_edits.py.
"""

from collections.abc import Callable, Collection

from django.db.models import F

from bookstore.catalog.audiences import AudienceSource
from bookstore.catalog.models import Book, BookGenre, Genre
from bookstore.catalog.refresh import refresh_books
from bookstore.core.batches import batched
from bookstore.core.bulk import lock_topic
from bookstore.core.errors import Refusal
from bookstore.core.importing.run import ImportRun


def set_hidden(run: ImportRun, *, book_ids: Collection[int], hidden: bool) -> None:
    _update(run, book_ids, hidden=hidden)


def set_audience(
    run: ImportRun, *, book_ids: Collection[int], audience: str, erotica: bool | None
) -> None:
    """As staff's choice. A blank `audience`, or None for `erotica`, leaves that as it is."""
    values: dict[str, object] = {}
    if audience:
        values |= {"audience": audience, "audience_source": AudienceSource.STAFF}
    if erotica is not None:
        values |= {"erotica": erotica, "erotica_source": AudienceSource.STAFF}
    _update(run, book_ids, **values)


def set_main_genre(
    run: ImportRun, *, book_ids: Collection[int], genre_id: int, keep_others: bool
) -> None:
    def change(batch: list[int]) -> None:
        if not Genre.objects.filter(pk=genre_id).exists():
            raise Refusal("The genre has just been merged or deleted by someone else.")
        links = BookGenre.objects.filter(book__in=batch)
        (links.filter(genre=genre_id) if keep_others else links).delete()
        links.update(position=F("position") + 1)
        present = Book.objects.filter(pk__in=batch).values_list("pk", flat=True)
        BookGenre.objects.bulk_create(BookGenre(book_id=pk, genre_id=genre_id) for pk in present)

    _in_batches(run, book_ids, change)


def refresh(run: ImportRun, *, book_ids: Collection[int]) -> None:
    """After their author, series or genre was renamed or deleted."""
    _in_batches(run, book_ids, lambda batch: None)


def _update(run: ImportRun, book_ids: Collection[int], **values: object) -> None:
    _in_batches(run, book_ids, lambda batch: Book.objects.filter(pk__in=batch).update(**values))


def _in_batches(
    run: ImportRun, book_ids: Collection[int], change: Callable[[list[int]], object]
) -> None:
    done = 0
    for batch in batched(sorted(book_ids)):
        run.progress("Changing the books", done / len(book_ids))
        with run.batch():
            lock_topic("catalogue")
            change(batch)
            refresh_books(batch)
        done += len(batch)
