"""What is kept of a library that a reader brought from elsewhere. Only they ever see it."""

from django.db import models

from bookstore.catalog.models import Book
from bookstore.readers.models.reader import Reader


class Library(models.Model):
    reader = models.OneToOneField(Reader, on_delete=models.CASCADE, related_name="library")
    report = models.JSONField(default=dict, help_text="Of the latest import.")
    # The catalogue as it was when the kept rows were last compared with it.
    checked_revision = models.BigIntegerField()
    checked_at = models.DateTimeField()

    class Meta:
        verbose_name_plural = "libraries"

    def __str__(self) -> str:
        return f"library of {self.reader}"


class KeptRow(models.Model):
    """A row of an export that could not be matched with certainty."""

    class State(models.TextChoices):
        WAITING = "waiting"  # For the shop to get the book.
        DOUBTFUL = "doubtful"  # For the reader to pick the book or skip it.
        SKIPPED = "skipped"  # Waits too, but the reader is not asked again.
        PICKED = "picked"  # Remembered, so that the next import needs no help.
        LIKELY = "likely"  # Picked for the reader, who can undo it.

    library = models.ForeignKey(
        Library, on_delete=models.CASCADE, related_name="rows", db_index=False
    )
    key = models.CharField(max_length=32)
    state = models.CharField(max_length=10, choices=State)
    entry = models.JSONField(help_text="The row's book, stars, shelf and dates, and no more.")
    clues = models.TextField(help_text="What a book that arrives would share with it, one a line.")
    candidates = models.JSONField(default=list, help_text="Ids of the books that it may be.")
    picked = models.ForeignKey(Book, null=True, on_delete=models.SET_NULL, related_name="+")
    before = models.JSONField(default=dict, help_text="The picked book's opinions, for Undo.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["library", "key"], name="row_kept_once")]

    def __str__(self) -> str:
        return self.entry["title"]


class ImportedBook(models.Model):
    """What an import last saved for a book, so that the next can tell who has changed it since."""

    library = models.ForeignKey(
        Library, on_delete=models.CASCADE, related_name="books", db_index=False
    )
    book = models.ForeignKey(Book, on_delete=models.CASCADE, related_name="+")
    stars = models.FloatField(null=True)
    status = models.CharField(max_length=10, blank=True)
    site = models.CharField(max_length=20, blank=True)
    export_date = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["library", "book"], name="imported_once")]

    def __str__(self) -> str:
        return f"{self.book} from {self.site}"
