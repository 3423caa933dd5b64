"""The one bulk write of books."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property, partial

from django.db import transaction

from bookstore.catalog.audiences import AudienceSource, may_replace
from bookstore.catalog.importing.drafts import BookDraft, EditionDraft
from bookstore.catalog.importing.editions import place_edition
from bookstore.catalog.importing.enriching import only_fill_in
from bookstore.catalog.importing.finding import BookFinder
from bookstore.catalog.importing.records import BadRecord, BookRecord, Outcome, Result, checked
from bookstore.catalog.importing.saving import save_drafts
from bookstore.catalog.importing.series import choose_series
from bookstore.catalog.importing.spellings import Spellings
from bookstore.catalog.importing.stock import note_availability
from bookstore.catalog.importing.updating import update_book
from bookstore.core.bulk import lock_topic


@transaction.atomic
def upsert_books(*, records: Sequence[BookRecord]) -> list[Outcome]:
    """Adds or updates a book for each record that is not refused. Repeating it changes nothing."""
    lock_topic("catalogue")
    plan = Plan(records)
    results = [plan.result(index) for index in range(len(records))]
    plan.save(plan.unsaved)
    return [
        Outcome(result, plan.books[index].pk, plan.books[index]["public_id"])
        if index in plan.books
        else Outcome(result, error=str(plan.errors[index]), field=plan.errors[index].field)
        for index, result in enumerate(results)
    ]


class Plan:
    """What some records would do to the catalogue, by each record's index. Making one is a read.

    With `warn(index, text)`, a bad optional value costs only itself, and not its record.
    """

    def __init__(
        self,
        records: Iterable[BookRecord],
        *,
        only_known: bool = False,
        warn: Callable[[int, str], None] | None = None,
    ) -> None:
        self._only_known = only_known
        self.unknown: dict[int, str] = {}  # The titles of rows that may not add a book, and would.
        self.audiences_kept = 0  # Books whose rows differ from staff's choice.
        self._products: dict[str, BookDraft] = {}
        self.errors: dict[int, BadRecord] = {}
        self.books: dict[int, BookDraft] = {}
        self.editions: dict[int, EditionDraft | None] = {}
        valid = {}
        for index, record in enumerate(records):
            try:
                valid[index] = checked(record, warn and partial(warn, index))
            except BadRecord as error:
                self.errors[index] = error
        spellings = Spellings(list(valid.values()))
        for record in valid.values():
            spellings.apply(record)
        self._place(valid, warn)
        self.named = list(dict.fromkeys(self.books.values()))
        for book in self.named:
            update_book(book)
            if only_known:
                only_fill_in(book)
            self._update_audience(book)
        for index, book in self.books.items():
            if only_known and (edition := self.editions[index]) and not edition.pk:
                self.editions[index] = None
            elif not only_known:
                note_availability(valid[index], book, self.editions[index])
        self._series = choose_series(self.named)

    def _place(
        self, records: dict[int, BookRecord], warn: Callable[[int, str], None] | None
    ) -> None:
        finder = BookFinder(list(records.values()))
        for record in records.values():
            with suppress(BadRecord):  # A product's new variant joins the book of its old ones.
                if record.product and (book := finder.find(record)).pk:
                    self._products.setdefault(record.product, book)
        waiting = dict(sorted(records.items(), key=lambda row: _needs_others(row[1])))
        # A later row may bring the code that an earlier one needs, as a second import would find.
        for _ in range(2):
            waiting = {i: row for i, row in waiting.items() if not self._match(i, row, finder)}
        # Rows without a code choose last, from the editions that no other row has named.
        refused = defaultdict(list)
        for index in [index for index in self.books if index not in self.editions]:
            try:
                self.editions[index] = place_edition(records[index], self.books[index])
            except BadRecord as error:
                self.errors[index] = error
                refused[self.books.pop(index)].append(records[index])
        for book, rows in refused.items():
            finder.leave(rows, book)
        for index, book in self.books.items():
            if warn and (why := finder.why_not_an_edition(records[index], book)):
                warn(index, why)

    def _match(self, index: int, record: BookRecord, finder: BookFinder) -> bool:
        adds_nothing = self._only_known or record.withdrawn
        try:
            book = finder.find(record)
            is_new = not (book.pk or book.rows)
            if adds_nothing and is_new:
                self.unknown[index] = record.title or record.isbn
                return True
            if record.product:
                first = self._products.setdefault(record.product, book)
                book = first if is_new else book
            if record.isbn or record.sku:
                self.editions[index] = place_edition(record, book)
        except BadRecord as error:
            if adds_nothing and not record.title and error.field == "title":
                self.unknown[index] = record.isbn or record.sku or record.book_id
                return True
            self.errors[index] = error
            return False
        self.errors.pop(index, None)
        finder.join(record, book)
        self.books[index] = book
        return True

    def _update_audience(self, book: BookDraft) -> None:
        row = None
        for each in book.rows:
            if each.audience and not (
                row and may_replace(each.audience_source, row.audience_source)
            ):
                row = each
        if row is None:
            return
        source, is_same = book["audience_source"], row.audience == book["audience"]
        if not may_replace(source, row.audience_source):
            self.audiences_kept += source == AudienceSource.STAFF and not is_same
        elif is_same and row.book_id and row.audience_source == AudienceSource.FILE:
            return  # The shop's own export tells it nothing new.
        elif not (self._only_known and source == row.audience_source):
            book["audience"], book["audience_source"] = row.audience, row.audience_source

    @property
    def unsaved(self) -> list[BookDraft]:
        return [book for book in self.named if book.needs_saving]

    @cached_property
    def _needing_saving(self) -> set[BookDraft]:
        return set(self.unsaved)

    @cached_property
    def _with_further_changes(self) -> set[BookDraft]:
        """Books of which a row may change more editions than its own."""
        return {book for book in self._needing_saving if any(r.other_isbns for r in book.rows)}

    def result(self, index: int) -> Result:
        """Ask before saving."""
        if index in self.errors:
            return "refused"
        book, edition = self.books[index], self.editions[index]
        if book.pk is None or (edition and edition.pk is None):
            return "added"
        further = book in (self._with_further_changes if edition else self._needing_saving)
        return (
            "changed"
            if book.is_changed or further or (edition and edition.changes)
            else "unchanged"
        )

    def save(self, books: Sequence[BookDraft]) -> None:
        if books:
            save_drafts(books, self._series)


def _needs_others(record: BookRecord) -> bool:
    """A row with no title, or with no other clue, may be about a book that a later row starts."""
    return not record.title or not (record.authors or record.book_id or record.isbn or record.sku)
