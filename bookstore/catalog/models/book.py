from typing import Any

from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from bookstore.catalog.audiences import Audience, AudienceSource
from bookstore.catalog.models.names import Author, Genre, Series
from bookstore.catalog.popularity import average_stars
from bookstore.catalog.roles import Role
from bookstore.core.public_ids import new_book_id


class BookQuerySet(models.QuerySet["Book"]):
    def visible(self) -> "BookQuerySet":
        return self.filter(hidden=False)


class Book(models.Model):
    """A work, whatever editions it has. After changing one, call `refresh_books`."""

    TOTALS = ("rating_count", "star_sum", "copies_sold")
    TRUSTED_TOTALS = ("trusted_ratings", "trusted_stars")

    public_id = models.CharField("book id", max_length=100, unique=True, default=new_book_id)
    title = models.CharField(max_length=500)
    # Such as its original title, or its place in a second series. They are searched, not shown.
    other_titles = models.JSONField(default=list, blank=True)
    authors = models.ManyToManyField(Author, through="Credit", related_name="books")
    genres = models.ManyToManyField(Genre, through="BookGenre", related_name="books")
    series = models.ForeignKey(
        Series, null=True, blank=True, on_delete=models.SET_NULL, related_name="books"
    )
    volume = models.FloatField(null=True, blank=True, help_text="Its place in the series.")
    last_volume = models.FloatField(
        null=True, blank=True, help_text="For a box set, the last volume in it."
    )
    year = models.SmallIntegerField(
        null=True, blank=True, help_text="When it was first published; negative for BC."
    )
    language = models.CharField(max_length=35, blank=True, help_text="A code such as en or ja.")
    audience = models.CharField(max_length=5, blank=True, choices=Audience)
    audience_source = models.CharField(
        max_length=8, blank=True, choices=AudienceSource, editable=False
    )
    erotica = models.BooleanField(
        default=False, help_text="It is never offered to anyone under 18."
    )
    erotica_source = models.CharField(
        max_length=8, blank=True, choices=AudienceSource, editable=False
    )
    description = models.TextField(blank=True)  # Sanitised HTML.
    keywords = models.JSONField(default=list, blank=True)
    # Readers' own uncleaned labels. Books are matched by them, and they are never shown.
    tags = models.JSONField(default=list, blank=True, editable=False)
    cover = models.ImageField(upload_to="covers", blank=True)
    cover_url = models.URLField("cover address", max_length=500, blank=True)
    hidden = models.BooleanField(
        default=False, help_text="Keeps it off every shelf, search and API answer."
    )
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    # Derived by `refresh_books`, so that a shelf or a search reads one table.
    slug = models.CharField(max_length=100, editable=False)
    byline = models.CharField(max_length=500, editable=False)
    title_key = models.CharField(max_length=255, default="", editable=False, db_index=True)
    search_text = models.TextField(editable=False)
    main_genre = models.ForeignKey(
        Genre, null=True, editable=False, on_delete=models.SET_NULL, related_name="+"
    )
    pages = models.PositiveIntegerField(null=True, editable=False)
    in_stock = models.BooleanField(default=True, editable=False)
    arrived_on = models.DateField(null=True, editable=False)
    updated_at = models.DateTimeField(default=timezone.now, editable=False, db_index=True)

    # Kept by the functions that write ratings and sales.
    rating_count = models.IntegerField(default=0, editable=False)
    star_sum = models.FloatField(default=0, editable=False)  # Halves add up exactly.
    copies_sold = models.IntegerField(default=0, editable=False)
    # The first two, with each rating weighed by the trust in it.
    trusted_ratings = models.FloatField(default=0, editable=False)
    trusted_stars = models.FloatField(default=0, editable=False)

    objects = BookQuerySet.as_manager()

    class Meta:
        constraints = [
            models.CheckConstraint(condition=~Q(title=""), name="book_has_title"),
            models.CheckConstraint(condition=~Q(public_id=""), name="book_has_public_id"),
            models.CheckConstraint(
                condition=Q(volume__gte=0),
                name="volume_not_negative",
                violation_error_message="A volume cannot be negative.",
            ),
            models.CheckConstraint(
                condition=Q(last_volume=None)
                | Q(volume__isnull=False, last_volume__gt=F("volume")),
                name="box_set_spans_volumes",
                violation_error_message="A box set's last volume must come after its first.",
            ),
        ]

    def __str__(self) -> str:
        return self.title

    def save(self, *args: Any, **kwargs: Any) -> None:
        # Readers go on rating while an editor has the form open.
        if not self._state.adding and kwargs.get("update_fields") is None:
            kwargs["update_fields"] = [
                field.name
                for field in self._meta.concrete_fields
                if not field.primary_key and field.name not in self.TOTALS + self.TRUSTED_TOTALS
            ]
        super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return book_path(self.pk, self.slug)

    @property
    def average_stars(self) -> float | None:
        return average_stars(self.trusted_stars, self.trusted_ratings)


def book_path(book_id: int, slug: str) -> str:
    """Spelt out, because reversing a URL costs more than rendering the card that it is on."""
    return f"/books/{book_id}/{slug}/"


class Credit(models.Model):
    book = models.ForeignKey(Book, on_delete=models.CASCADE, related_name="credits", db_index=False)
    author = models.ForeignKey(Author, on_delete=models.PROTECT, related_name="credits")
    role = models.CharField(
        max_length=20, choices=Role, default=Role.AUTHOR.value, db_default=Role.AUTHOR.value
    )
    position = models.PositiveSmallIntegerField(default=0)

    class Meta:
        ordering = ["position", "pk"]
        constraints = [models.UniqueConstraint(fields=["book", "author"], name="credited_once")]

    def __str__(self) -> str:
        return str(self.author)


class BookGenre(models.Model):
    book = models.ForeignKey(
        Book, on_delete=models.CASCADE, related_name="genre_links", db_index=False
    )
    genre = models.ForeignKey(Genre, on_delete=models.CASCADE, related_name="book_links")
    position = models.PositiveSmallIntegerField(default=0)

    class Meta:
        ordering = ["position", "pk"]
        verbose_name = "book in a genre"
        verbose_name_plural = "books in a genre"
        constraints = [models.UniqueConstraint(fields=["book", "genre"], name="in_genre_once")]

    def __str__(self) -> str:
        return str(self.genre)


class BookIdentifier(models.Model):
    """A name by which files, clients and links know a book. A merge moves it to the survivor."""

    class Scheme(models.TextChoices):
        BOOK_ID = "book_id"  # Every public id that the book has had, the present one included.
        GOODREADS = "goodreads"
        PAGE = "page"  # The primary key, as in its address, of a book merged into this one.

    book = models.ForeignKey(Book, on_delete=models.CASCADE, related_name="identifiers")
    scheme = models.CharField(max_length=20, choices=Scheme)
    value = models.CharField(max_length=100)

    class Meta:
        verbose_name = "id"
        constraints = [
            models.UniqueConstraint(fields=["scheme", "value"], name="identifier_names_one_book")
        ]

    def __str__(self) -> str:
        return f"{self.get_scheme_display()} {self.value}"
