from django.db import models

from bookstore.catalog.models import Book
from bookstore.readers.models.reader import Reader


class Sale(models.Model):
    """A purchase, a refund or a loan. It may have a reader, a receipt, both or neither."""

    class Kind(models.TextChoices):
        PURCHASE = "purchase"
        LOAN = "loan"

    class Unlinked(models.IntegerChoices):
        BY_AGE = 1
        ON_REQUEST = 2

    kind = models.CharField(max_length=10, choices=Kind, default=Kind.PURCHASE)
    book = models.ForeignKey(Book, on_delete=models.PROTECT, related_name="sales")
    reader = models.ForeignKey(
        Reader, null=True, blank=True, on_delete=models.SET_NULL, related_name="sales"
    )
    receipt = models.CharField(max_length=100, blank=True)
    quantity = models.IntegerField(default=1, help_text="Negative for a refund.")
    occurred_at = models.DateTimeField(null=True, blank=True)
    price = models.DecimalField(
        max_digits=12, decimal_places=2, null=True, blank=True, help_text="Paid for one copy."
    )
    recommendation_id = models.CharField(
        max_length=200, blank=True, db_default="", help_text="Of the shelf that led to the sale."
    )
    position = models.BigIntegerField(default=0, editable=False)
    # A digest of the line as it was given, so that giving it again adds nothing.
    fingerprint = models.CharField(max_length=32, editable=False)
    # Of the file that added it, so that a wrong import can be taken back.
    file_digest = models.BigIntegerField(null=True, editable=False)
    file_line = models.PositiveIntegerField(null=True, editable=False)
    # The catch-all account, which tells one till's sales from another's. Null in the first release.
    account = models.CharField(max_length=100, null=True, editable=False)  # noqa: DJ001
    # Its line had a date that could not be read, and may come again with that put right.
    date_unread = models.BooleanField(db_default=False, editable=False)
    unlinked = models.PositiveSmallIntegerField(null=True, choices=Unlinked, editable=False)

    class Meta:
        verbose_name = "sale or loan"
        verbose_name_plural = "sales and loans"
        indexes = [
            models.Index(fields=["receipt", "book", "occurred_at"], name="sale_by_receipt"),
            models.Index(
                fields=["occurred_at"],
                condition=models.Q(unlinked__isnull=False),
                name="unlinked_sales",
            ),
        ]
        constraints = [
            models.UniqueConstraint(fields=["fingerprint"], name="sale_recorded_once"),
            models.CheckConstraint(condition=~models.Q(quantity=0), name="sale_has_quantity"),
        ]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} of {self.book}"


class OptOut(models.Model):
    """An id under which no history is kept. It outlasts its reader, whom a file may name again."""

    digest = models.CharField(primary_key=True, max_length=64)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.digest
