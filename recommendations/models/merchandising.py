"""What staff put on shelves by hand. After a change, bump the DISPLAY revision."""

from django.db import models
from django.db.models import F, Q

from bookstore.catalog.models import Book


class StaffShelf(models.Model):
    title = models.CharField(max_length=100)
    slug = models.SlugField(max_length=100, unique=True, allow_unicode=True)
    starts_on = models.DateField(null=True, blank=True, help_text="Empty to start at once.")
    ends_on = models.DateField(null=True, blank=True, help_text="Its last day. Empty for no end.")
    position = models.PositiveSmallIntegerField(default=0, help_text="Lower comes first.")

    class Meta:
        ordering = ["position", "pk"]
        verbose_name_plural = "staff shelves"
        constraints = [
            models.CheckConstraint(
                condition=Q(ends_on__gte=F("starts_on")),
                name="shelf_ends_after_start",
                violation_error_message="A shelf cannot end before it starts.",
            )
        ]

    def __str__(self) -> str:
        return self.title


class StaffPick(models.Model):
    shelf = models.ForeignKey(StaffShelf, on_delete=models.CASCADE, related_name="picks")
    book = models.ForeignKey(Book, on_delete=models.CASCADE, related_name="staff_picks")
    note = models.CharField(max_length=200, blank=True, help_text="Why you chose it.")
    position = models.PositiveSmallIntegerField(default=0)

    class Meta:
        ordering = ["position", "pk"]
        constraints = [models.UniqueConstraint(fields=["shelf", "book"], name="picked_once")]

    def __str__(self) -> str:
        return str(self.book)


class SimilarOverride(models.Model):
    """Pins a book to the front of another's similar shelf, or keeps it off."""

    class Action(models.TextChoices):
        PIN = "pin"
        BLOCK = "block"

    book = models.ForeignKey(Book, on_delete=models.CASCADE, related_name="similar_overrides")
    other = models.ForeignKey(Book, on_delete=models.CASCADE, related_name="+")
    action = models.CharField(max_length=5, choices=Action, default=Action.PIN)

    class Meta:
        ordering = ["pk"]
        verbose_name = "pin or block"
        verbose_name_plural = "pins and blocks"
        constraints = [
            models.UniqueConstraint(fields=["book", "other"], name="one_override_per_pair"),
            models.CheckConstraint(
                condition=~Q(book=F("other")),
                name="not_similar_to_itself",
                violation_error_message="A book cannot be on its own similar shelf.",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.get_action_display()} {self.other}"
