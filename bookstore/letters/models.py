from django.db import models
from django.utils import timezone

from bookstore.catalog.models import Book
from bookstore.readers.models import Reader


class Subscription(models.Model):
    """It stays when the letter is stopped, so that asking again does not bring one early."""

    class Frequency(models.TextChoices):
        NEVER = "never", "No letter"
        WEEKLY = "weekly", "Every week"
        MONTHLY = "monthly", "Every month"

    reader = models.OneToOneField(Reader, on_delete=models.CASCADE, related_name="subscription")
    frequency = models.CharField(max_length=10, choices=Frequency)
    chosen_at = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(default=timezone.now)
    last_sent_at = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.frequency} letter to {self.reader}"


class SentBook(models.Model):
    """A book that a letter offered. It is kept for as long as it may not be offered again."""

    reader = models.ForeignKey(Reader, on_delete=models.CASCADE, related_name="sent_books")
    book = models.ForeignKey(Book, on_delete=models.CASCADE, related_name="+")
    sent_at = models.DateTimeField(db_index=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.book} to {self.reader}"
