"""What a reader has said about a book. A reader's order is by date, undated first, then place."""

from django.db import models

from bookstore.catalog.models import Book
from bookstore.readers.models.reader import Reader

HALF_STARS = [halves / 2 for halves in range(1, 11)]


class Source(models.IntegerChoices):
    SITE = 1, "On the site"
    ONBOARDING = 2, "When signing up"
    APP = 3, "Through the reader's app"
    LIBRARY = 4, "From the reader's library export"
    IMPORT = 5, "Imported by staff"
    BACK_END = 6, "From the shop's back end"
    ADMIN = 7, "Entered by staff"


# What a reader says of themselves, which counts only as far as they are trusted.
SELF_REPORTED = [source for source in Source.values if source <= Source.LIBRARY]
# SQLite would not use the partial index for a list of parameters.
IS_SELF_REPORTED = models.Q(source__lte=Source.LIBRARY.value)


class Rating(models.Model):
    reader = models.ForeignKey(
        Reader, on_delete=models.CASCADE, related_name="ratings", db_index=False
    )
    book = models.ForeignKey(Book, on_delete=models.PROTECT, related_name="ratings", db_index=False)
    stars = models.FloatField(choices=[(stars, f"{stars:g}") for stars in HALF_STARS])
    rated_at = models.DateTimeField(null=True, blank=True)
    position = models.BigIntegerField(editable=False)
    source = models.PositiveSmallIntegerField(choices=Source)

    class Meta:
        indexes = [
            models.Index(fields=["book", "stars"], name="rating_histogram"),
            models.Index(
                fields=["book", "stars", "reader"],
                condition=IS_SELF_REPORTED,
                name="self_reported_ratings",
            ),
        ]
        constraints = [
            models.UniqueConstraint(fields=["reader", "book"], name="one_rating_per_book"),
            models.CheckConstraint(condition=models.Q(stars__in=HALF_STARS), name="half_stars"),
        ]

    def __str__(self) -> str:
        return f"{self.stars:g} stars for {self.book}"


class ReadingStatus(models.Model):
    class Status(models.TextChoices):
        WANT = "want", "Want to read"
        READING = "reading", "Reading"
        READ = "read", "Read"
        ABANDONED = "abandoned", "Did not finish"
        DISMISSED = "dismissed", "Not interested"

    # These are said of a book not yet read, so rating the book ends them.
    UNTIL_RATED = (Status.WANT.value, Status.DISMISSED.value)

    reader = models.ForeignKey(
        Reader, on_delete=models.CASCADE, related_name="statuses", db_index=False
    )
    book = models.ForeignKey(Book, on_delete=models.PROTECT, related_name="statuses")
    status = models.CharField(max_length=10, choices=Status)
    changed_at = models.DateTimeField(null=True, blank=True)
    position = models.BigIntegerField(editable=False)
    source = models.PositiveSmallIntegerField(choices=Source)

    class Meta:
        verbose_name_plural = "reading statuses"
        constraints = [
            models.UniqueConstraint(fields=["reader", "book"], name="one_status_per_book"),
            models.CheckConstraint(
                condition=models.Q(
                    status__in=["want", "reading", "read", "abandoned", "dismissed"]
                ),
                name="known_status",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.get_status_display()}: {self.book}"
