from django.db import models
from django.utils import timezone

from bookstore.catalog.models import Book
from bookstore.readers.models.reader import Reader


class BookView(models.Model):
    """A reader looked at a book on the shop's own site. Grundy's pages use a cookie for this."""

    reader = models.ForeignKey(Reader, on_delete=models.CASCADE, related_name="book_views")
    book = models.ForeignKey(Book, on_delete=models.CASCADE, related_name="+")
    viewed_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.reader} looked at {self.book}"
