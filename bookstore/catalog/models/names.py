"""Authors, series and genres: the named things that books belong to."""

from typing import Any

from django.db import models

from bookstore.catalog.series import series_key
from bookstore.core.text import name_key, slug_for


class Named(models.Model):
    name = models.CharField(max_length=255)
    key = models.CharField(max_length=255, editable=False, db_index=True)
    slug = models.SlugField(max_length=100, allow_unicode=True, editable=False, db_index=False)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.fill_derived()
        super().save(*args, **kwargs)

    def fill_derived(self) -> None:
        """Call this before `bulk_create`, which skips `save`."""
        self.key = name_key(self.name)
        self.slug = slug_for(self.name)


class Author(Named):
    """Two people can share a name, so only imports treat the key as an identity."""


class Series(Named):
    """Different authors' series can share a name, such as "Legacy"."""

    any_order = models.BooleanField(
        "can be read in any order",
        default=False,
        help_text="Otherwise readers are offered its books in the order of their volumes.",
    )

    class Meta:
        verbose_name_plural = "series"

    def fill_derived(self) -> None:
        super().fill_derived()
        self.key = series_key(self.name)


class Genre(Named):
    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(fields=["key"], name="one_genre_per_name"),
            models.UniqueConstraint(fields=["slug"], name="one_genre_per_slug"),
        ]

    def fill_derived(self) -> None:
        """A genre keeps its address when it is renamed, because links and API clients use it."""
        slug = self.slug
        super().fill_derived()
        self.slug = slug or self.slug


class AuthorAlias(models.Model):
    """An author who was merged into another. Their spelling and their page still lead there."""

    author = models.ForeignKey(Author, on_delete=models.CASCADE, related_name="aliases")
    key = models.CharField(max_length=255, db_index=True)
    former_id = models.BigIntegerField(unique=True)

    def __str__(self) -> str:
        return self.key


class SeriesAlias(models.Model):
    """A series that was merged into another. Its name and its page still lead there."""

    series = models.ForeignKey(Series, on_delete=models.CASCADE, related_name="aliases")
    name = models.CharField(max_length=255)
    former_id = models.BigIntegerField(unique=True)

    def __str__(self) -> str:
        return self.name


class GenreAlias(models.Model):
    """A genre that was merged into another. Its spelling and its page still lead there."""

    genre = models.ForeignKey(Genre, on_delete=models.CASCADE, related_name="aliases")
    key = models.CharField(max_length=255, db_index=True)
    slug = models.SlugField(max_length=100, allow_unicode=True, unique=True)

    def __str__(self) -> str:
        return self.slug
