"""Many readers' ratings, statuses and sales in one call, which is safe to send again."""

from collections.abc import Iterator
from decimal import Decimal

from rest_framework import serializers
from rest_framework.exceptions import ValidationError

from bookstore.api.access.callers import MANAGE_READERS
from bookstore.api.protocol.batches import BatchEndpoint, BatchReport, batch_of
from bookstore.api.protocol.endpoints import operation
from bookstore.api.protocol.inputs import Choice, Input, Moment, Stars, Text, Whole
from bookstore.api.protocol.json import JSON
from bookstore.api.readers.opinions import STATUSES
from bookstore.catalog.lookup import BookRef, find_books
from bookstore.readers.bulk.opinions import save_ratings, save_statuses
from bookstore.readers.bulk.sale_matching import SaleRow
from bookstore.readers.bulk.sales import record_sales
from bookstore.readers.bulk.tally import Tally
from bookstore.readers.emails import known_by_address
from bookstore.readers.models import Sale, Source

MOST_ROWS = 10_000
_BOOK_NAMES = ("book_id", "isbn", "sku")


def _optional(help_text: str = "") -> Text:
    """Many databases keep an absent value as an empty string."""
    return Text(default="", allow_null=True, allow_blank=True, help_text=help_text)


class FeedbackRow(Input):
    reader = Text(help_text="The reader's external id. A new one makes a new reader.")
    book_id = _optional("Give this, isbn or sku.")
    isbn = _optional()
    sku = _optional()

    def validate(self, attrs: JSON) -> JSON:
        attrs["ref"] = BookRef(*(attrs.get(name) or "" for name in _BOOK_NAMES))
        if not any(attrs["ref"]):
            raise ValidationError({"book_id": "Name the book by book_id, isbn or sku."})
        return attrs


class RatingRow(FeedbackRow):
    stars = Stars()
    rated_at = Moment(default=None, allow_null=True, help_text="Without it, the rating is undated.")


class StatusRow(FeedbackRow):
    status = Choice(STATUSES)
    changed_at = Moment(default=None, allow_null=True)


class SaleOrLoan(FeedbackRow):
    reader = _optional("Leave it out for a walk-in customer.")
    kind = Choice(Sale.Kind.values, default=Sale.Kind.PURCHASE.value)
    # Without a time, a second purchase of a book could not be told from a retry of the first.
    occurred_at = Moment()
    quantity = Whole(-10_000, 10_000, default=1, help_text="Negative for a refund.")
    receipt = _optional("Groups books bought together.")
    event_id = _optional("Your own id for this one line, not for its order.")
    price = serializers.DecimalField(
        11, 2, min_value=Decimal(0), default=None, allow_null=True, help_text="Paid for one copy."
    )
    recommendation_id = Text(
        200, default="", allow_null=True, allow_blank=True, help_text="Of the shelf that led to it."
    )

    def validate_quantity(self, quantity: int) -> int:
        if quantity == 0:
            raise ValidationError("A quantity cannot be 0.")
        return quantity


class FeedbackBatch(BatchEndpoint):
    def rows_with_books(self) -> list[tuple[JSON, int]]:
        """The rows to save, each with its book. A hidden book can still be sold and rated."""
        valid = list(self.valid_rows())
        books = find_books(row["ref"] for _, row in valid)
        customers = known_by_address(row["reader"] or "" for _, row in valid)
        self.places = []
        for index, row in valid:
            row["reader"] = customers.get(row["reader"], row["reader"])
            if row["ref"] in books:
                self.places.append(index)
            else:
                field = next(name for name in _BOOK_NAMES if row.get(name))
                self.refuse(index, field, row["ref"].why_unknown())
        return [(row, books[row["ref"]]) for _, row in valid if row["ref"] in books]

    def report_of(self, tally: Tally) -> JSON:
        for index, cause in tally.errors.items():
            self.refuse(self.places[index], None, cause)
        return self.report(
            added=tally.added, changed=tally.changed, unchanged=tally.unchanged + tally.kept
        )


class BulkRatings(FeedbackBatch):
    @operation(
        "Save many ratings", MANAGE_READERS, BatchReport, body=batch_of(RatingRow, MOST_ROWS)
    )
    def post(self) -> JSON:
        """A rating never replaces a later one, so batches may arrive in any order."""
        rows = [
            (row["reader"], book, row["stars"], row["rated_at"])
            for row, book in self.rows_with_books()
        ]
        return self.report_of(save_ratings(rows=rows, source=Source.BACK_END))


class BulkStatuses(FeedbackBatch):
    @operation(
        "Save many statuses", MANAGE_READERS, BatchReport, body=batch_of(StatusRow, MOST_ROWS)
    )
    def post(self) -> JSON:
        rows = [
            (row["reader"], book, row["status"], row["changed_at"])
            for row, book in self.rows_with_books()
        ]
        return self.report_of(save_statuses(rows=rows, source=Source.BACK_END))


class BulkSales(FeedbackBatch):
    def valid_rows(self) -> Iterator[tuple[int, JSON]]:
        """A second sale under one event id would be taken for a retry, and lost in silence."""
        first_with: dict[str, JSON] = {}
        for index, row in super().valid_rows():
            if not row["event_id"] or first_with.setdefault(row["event_id"], row) == row:
                yield index, row
            else:
                detail = "An earlier, different row has this id. An order's id belongs in receipt."
                self.refuse(index, "event_id", detail)

    @operation(
        "Record purchases and loans",
        MANAGE_READERS,
        BatchReport,
        body=batch_of(SaleOrLoan, MOST_ROWS),
    )
    def post(self) -> JSON:
        """A line that has been recorded before is counted as unchanged."""
        rows = [
            SaleRow(
                book_id=book,
                reader=row["reader"] or "",
                receipt=row["receipt"] or "",
                quantity=row["quantity"],
                occurred_at=row["occurred_at"],
                kind=row["kind"],
                item=row["ref"].spelling(),
                price=row["price"],
                recommendation_id=row["recommendation_id"] or "",
                event_id=row["event_id"] or "",
            )
            for row, book in self.rows_with_books()
        ]
        return self.report_of(record_sales(rows=rows))
