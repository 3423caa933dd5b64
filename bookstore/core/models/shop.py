from typing import Any

from django.core.validators import (
    MaxValueValidator,
    MinValueValidator,
    RegexValidator,
    URLValidator,
)
from django.db import models

from bookstore.core.models.revision import Revision


class Shop(models.Model):
    """The settings that staff choose. There is one row at most."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    name = models.CharField(max_length=100, default="Grundy")
    notice = models.CharField(max_length=300, blank=True, help_text="A line shown on every page.")
    currency = models.CharField(
        max_length=3,
        default="GBP",
        validators=[RegexValidator(r"^[A-Z]{3}\Z", "Use a three-letter code such as GBP or USD.")],
    )
    website = models.URLField(
        "online shop's address",
        blank=True,
        validators=[URLValidator(["http", "https"])],
        help_text="Such as https://shop.example. Books imported from Shopify or WooCommerce "
        "then link to their pages there.",
    )
    buy_url = models.CharField(
        "Buy link",
        max_length=500,
        blank=True,
        validators=[RegexValidator(r"^https?://[^\s{}/]+/\S*\Z", "Give a full http(s) address.")],
        help_text="Where a book is bought or reserved. {isbn}, {sku}, {book_id} and {title} are "
        "filled in, as in https://shop.example/buy/{isbn}",
    )
    recommend_only_in_stock = models.BooleanField("recommend only what is in stock", default=False)
    history_days = models.PositiveSmallIntegerField(
        "days of history to keep",
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(3650)],
        help_text="Older sales and loans, and any with no date, are unlinked from their readers. "
        "This starts when you save, and cannot be undone. They still count in totals and in "
        "“Borrowed together”. Leave it empty to keep everything.",
    )

    class Meta:
        verbose_name = verbose_name_plural = "shop settings"
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_shop")]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        super().save(*args, **kwargs)
        Revision.bump(Revision.Topic.DISPLAY)

    @classmethod
    def load(cls) -> "Shop":
        return cls.objects.first() or cls()
