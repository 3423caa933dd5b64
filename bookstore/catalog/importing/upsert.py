"""The one bulk write of books."""

from collections.abc import Sequence

from django.db import transaction

from bookstore.catalog.importing.drafts import BookDraft, EditionDraft
from bookstore.catalog.importing.editions import place_edition
from bookstore.catalog.importing.matching import Matcher
from bookstore.catalog.importing.records import BadRecord, BookRecord, Outcome, Result, checked
from bookstore.catalog.importing.saving import save_drafts
from bookstore.catalog.importing.series import choose_series
from bookstore.catalog.importing.settling import settle
from bookstore.catalog.importing.spellings import Spellings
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
    """What some records would do to the catalogue, by each record's index. Making one is a read."""

    def __init__(self, records: Sequence[BookRecord]) -> None:
        self.errors: dict[int, BadRecord] = {}
        self.books: dict[int, BookDraft] = {}
        self.editions: dict[int, EditionDraft | None] = {}
        valid = {}
        for index, record in enumerate(records):
            try:
                valid[index] = checked(record)
            except BadRecord as error:
                self.errors[index] = error
        spellings = Spellings(list(valid.values()))
        for record in valid.values():
            spellings.apply(record)
        self._place(valid)
        self.named = list(dict.fromkeys(self.books.values()))
        for book in self.named:
            settle(book)
        self._series = choose_series(self.named)

    def _place(self, records: dict[int, BookRecord]) -> None:
        matcher = Matcher(list(records.values()))
        waiting = dict(sorted(records.items(), key=lambda row: _needs_others(row[1])))
        # A later row may bring the code that an earlier one needs, as a second import would find.
        for _ in range(2):
            waiting = {i: row for i, row in waiting.items() if not self._match(i, row, matcher)}
        # Rows without a code choose last, from the editions that no other row has named.
        for index in [index for index in self.books if index not in self.editions]:
            try:
                self.editions[index] = place_edition(records[index], self.books[index])
            except BadRecord as error:
                self.errors[index] = error
                matcher.leave(records[index], self.books.pop(index))

    def _match(self, index: int, record: BookRecord, matcher: Matcher) -> bool:
        try:
            book = matcher.find(record)
            if record.isbn or record.sku:
                self.editions[index] = place_edition(record, book)
        except BadRecord as error:
            self.errors[index] = error
            return False
        self.errors.pop(index, None)
        matcher.join(record, book)
        self.books[index] = book
        return True

    @property
    def unsaved(self) -> list[BookDraft]:
        return [book for book in self.named if book.needs_saving]

    def result(self, index: int) -> Result:
        """Ask before saving."""
        if index in self.errors:
            return "refused"
        book, edition = self.books[index], self.editions[index]
        if book.pk is None or (edition and edition.pk is None):
            return "added"
        further = book.needs_saving and any(row.other_isbns for row in book.rows)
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
