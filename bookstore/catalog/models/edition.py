from django.core.validators import URLValidator
from django.db import models
from django.db.models import Q

from bookstore.catalog.models.book import Book


class Edition(models.Model):
    """One printing or format of a book: the thing that is stocked and sold."""

    book = models.ForeignKey(Book, on_delete=models.CASCADE, related_name="editions")
    # Always 13 digits. Null rather than blank, so that any number of editions can lack one.
    isbn = models.CharField("ISBN", max_length=13, null=True, blank=True, unique=True)
    sku = models.CharField("SKU", max_length=100, null=True, blank=True, unique=True)
    format = models.CharField(max_length=100, blank=True)
    publisher = models.CharField(max_length=255, blank=True)
    pages = models.PositiveIntegerField(null=True, blank=True)
    price = models.DecimalField(max_digits=12, decimal_places=2, null=True, blank=True)
    quantity = models.PositiveIntegerField(
        null=True, blank=True, help_text="Copies in stock. Leave it empty if you do not count them."
    )
    published_on = models.DateField(null=True, blank=True)
    received_on = models.DateField(null=True, blank=True)
    product_url = models.URLField(
        "product page",
        max_length=500,
        blank=True,
        validators=[URLValidator(["http", "https"])],
        help_text="Its page on your own site. The Buy link then leads there.",
    )

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.CheckConstraint(
                condition=Q(price__gte=0),
                name="price_not_negative",
                violation_error_message="A price cannot be negative.",
            ),
            models.CheckConstraint(condition=~Q(isbn="") & ~Q(sku=""), name="codes_not_blank"),
        ]

    def __str__(self) -> str:
        return " ".join(filter(None, [self.format, self.isbn or self.sku])) or "Edition"

    @property
    def in_stock(self) -> bool:
        return self.quantity != 0
