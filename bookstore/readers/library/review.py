"""The reader's answers about rows that could not be matched with certainty."""

from django.db import transaction
from django.db.models import QuerySet

from bookstore.catalog.models import Book
from bookstore.core.errors import Refusal
from bookstore.readers.library.entries import Entry
from bookstore.readers.library.saving import save_entries
from bookstore.readers.models import KeptRow, Library, Reader
from bookstore.readers.order import take_position


def kept_rows(reader: Reader) -> QuerySet[KeptRow]:
    return KeptRow.objects.filter(library__reader=reader).order_by("pk")


def doubtful_rows(reader: Reader) -> QuerySet[KeptRow]:
    return kept_rows(reader).filter(state=KeptRow.State.DOUBTFUL)


def unmatched_rows(reader: Reader) -> QuerySet[KeptRow]:
    return kept_rows(reader).exclude(state=KeptRow.State.PICKED)


@transaction.atomic
def pick_book(*, reader: Reader, row_id: int, book_id: int) -> Book:
    take_position(reader.pk)
    row = doubtful_rows(reader).filter(pk=row_id).first()
    book = Book.objects.visible().filter(pk=book_id).first()
    if row is None:
        raise Refusal("That row has already been dealt with.")
    if book is None:
        raise Refusal("That book is no longer in the catalogue.")
    row.state, row.picked = KeptRow.State.PICKED, book
    row.save(update_fields=["state", "picked"])
    save_entries(reader=reader, entries={book.pk: Entry.from_json(row.entry)})
    return book


def skip_rows(*, reader: Reader, row_id: int | None = None) -> None:
    """That row, or all of them. A skipped row is still matched if its very book arrives."""
    rows = doubtful_rows(reader)
    (rows if row_id is None else rows.filter(pk=row_id)).update(state=KeptRow.State.SKIPPED)


@transaction.atomic
def forget_library(*, reader: Reader) -> None:
    """Deletes the report and the kept rows. Ratings and statuses stay."""
    take_position(reader.pk)
    Library.objects.filter(reader=reader).delete()
