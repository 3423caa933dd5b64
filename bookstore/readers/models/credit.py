from django.db import models
from django.utils import timezone

from bookstore.catalog.models import Book
from bookstore.readers.models.reader import Reader
from bookstore.readers.models.sale import Sale


class Click(models.Model):
    """A reader opened a book from a shelf. It is kept only until a sale could no longer follow."""

    reader = models.ForeignKey(Reader, on_delete=models.CASCADE, related_name="clicks")
    book = models.ForeignKey(Book, on_delete=models.CASCADE, related_name="+")
    shelf = models.CharField(max_length=120)
    clicked_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.book} from {self.shelf}"


class SaleCredit(models.Model):
    """Copies of a sale or loan that count for a shelf, or that a refund took back from it.

    It names no reader, so it stays when the sale loses its own.
    """

    sale = models.ForeignKey(Sale, on_delete=models.CASCADE, related_name="credits")
    refund = models.ForeignKey(Sale, null=True, on_delete=models.CASCADE, related_name="taken_back")
    shelf = models.CharField(max_length=120)
    day = models.DateField(db_index=True, help_text="The sale's, also for its refund.")
    copies = models.IntegerField(help_text="Negative for a refund.")

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(
                fields=["sale"], condition=models.Q(refund=None), name="sale_credited_once"
            )
        ]

    def __str__(self) -> str:
        return f"{self.copies} for {self.shelf}"
