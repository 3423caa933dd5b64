from collections import Counter

from drf_spectacular.utils import extend_schema_serializer
from rest_framework import serializers
from rest_framework.exceptions import ValidationError

from bookstore.api.access.callers import ANYONE, EDIT_CATALOGUE
from bookstore.api.catalogue.details import BookInFull, in_full
from bookstore.api.catalogue.finding import BookQuery, find_page
from bookstore.api.catalogue.records import BookChange, BookRow
from bookstore.api.catalogue.references import any_book, visible_book
from bookstore.api.catalogue.summaries import Book, summaries
from bookstore.api.protocol.batches import BatchEndpoint, BatchReport, batch_of
from bookstore.api.protocol.cursors import page_of
from bookstore.api.protocol.endpoints import Endpoint, operation
from bookstore.api.protocol.json import JSON
from bookstore.catalog import models
from bookstore.catalog.audiences import AudienceSource
from bookstore.catalog.cards import cards_by_id
from bookstore.catalog.importing.records import BookRecord
from bookstore.catalog.importing.upsert import upsert_books
from bookstore.catalog.isbn import isbn13_or_none
from bookstore.catalog.lookup import books_by_identifier

# One call is one transaction, which other writers wait for.
MOST_ROWS = 1000


class FoundBooks(page_of(Book)):  # type: ignore[misc]
    count = serializers.IntegerField(help_text="On all the pages together.")


class Receipt(serializers.Serializer):
    """It shows nothing of the book, which may be hidden."""

    book_id = serializers.CharField()
    result = serializers.ChoiceField(["added", "changed", "unchanged"])


@extend_schema_serializer(component_name="BookReport")  # It would inherit the other's name.
class BookReport(BatchReport):
    book_ids = serializers.ListField(
        child=serializers.CharField(allow_null=True), help_text="By row; null if it was refused."
    )


class Books(Endpoint):
    @operation("Search, filter or look up books", ANYONE, FoundBooks, BookQuery, etag=True)
    def get(self) -> JSON:
        book_ids, count, next_page = find_page(self)
        books = summaries(self.request, cards_by_id(book_ids).values())
        return {"count": count, "results": list(books.values()), "next": next_page}

    @operation("Add or update a book", EDIT_CATALOGUE, Receipt, body=BookRow)
    def post(self) -> JSON:
        """To add another edition, post the book's id again with that edition's ISBN or SKU."""
        return _save(BookRecord(**self.body))


class OneBook(Endpoint):
    @operation("Get a book by its id, ISBN or SKU", ANYONE, BookInFull, etag=True)
    def get(self, book_id: str) -> JSON:
        return in_full(self.request, visible_book(book_id).id)

    @operation("Change, hide or show a book", EDIT_CATALOGUE, Receipt, body=BookChange)
    def patch(self, book_id: str) -> JSON:
        """It reaches hidden books too, so `{"hidden": false}` shows one again."""
        book = models.Book.objects.get(pk=any_book(book_id))
        values = self.body
        if not books_by_identifier([book_id]):
            # The address names an edition, so that is the one to change.
            isbn = isbn13_or_none(book_id)
            by_isbn = isbn and book.editions.filter(isbn=isbn).exists()
            values = {"isbn" if by_isbn else "sku": book_id} | values
        # A change to one book is someone's decision, as it is in the admin.
        source = AudienceSource.STAFF.value
        return _save(BookRecord(book_id=book.public_id, audience_source=source, **values))


class BulkBooks(BatchEndpoint):
    @operation(
        "Add or update many books", EDIT_CATALOGUE, BookReport, body=batch_of(BookRow, MOST_ROWS)
    )
    def post(self) -> JSON:
        """One row an edition. Sending the same rows again changes nothing."""
        rows = dict(self.valid_rows())
        outcomes = upsert_books(records=[BookRecord(**row) for row in rows.values()])
        book_ids: list[str | None] = [None] * len(self.body["rows"])
        for index, outcome in zip(rows, outcomes, strict=True):
            if outcome.error:
                self.refuse(index, outcome.field or None, outcome.error)
            else:
                book_ids[index] = outcome.book_id
        results = Counter(outcome.result for outcome in outcomes)
        return self.report(
            added=results["added"], changed=results["changed"], unchanged=results["unchanged"]
        ) | {"book_ids": book_ids}


def _save(record: BookRecord) -> JSON:
    [outcome] = upsert_books(records=[record])
    if outcome.error:
        raise ValidationError({outcome.field: outcome.error})
    return {"book_id": outcome.book_id, "result": outcome.result}
