from django.db import models

from bookstore.catalog.models.book import Book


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
