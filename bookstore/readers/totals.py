"""Each book's count of ratings, sum of stars and copies sold."""

from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.db.models import Aggregate, Count, OuterRef, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce

from bookstore.catalog.models import Book
from bookstore.core.batches import batched
from bookstore.core.bulk import lock_rows
from bookstore.core.errors import Refusal
from bookstore.core.sql import fetch_all
from bookstore.readers.models import Rating, Reader, Sale


def counted_ratings() -> QuerySet[Rating]:
    """The ratings that averages and histograms rest on."""
    return Rating.objects.exclude(reader__in=Reader.objects.filter(excluded=True))


def adjust_rating_totals(book_id: int, *, reader_id: int, count: int, stars: float) -> None:
    counts = "(SELECT COUNT(*) FROM readers_reader WHERE id = %s AND NOT excluded)"
    if not fetch_all(
        f"UPDATE catalog_book SET rating_count = rating_count + %s * {counts}, "
        f"star_sum = star_sum + %s * {counts} WHERE id = %s RETURNING id",
        [count, reader_id, stars, reader_id, book_id],
    ):
        raise Refusal("This book is no longer in the catalogue.")


@transaction.atomic
def recount_totals(book_ids: Iterable[int]) -> None:
    """Counts again from the rows, after a merge or a deletion."""
    for batch in batched(sorted(set(book_ids))):
        books = Book.objects.filter(pk__in=batch)
        # Waiting for the locks first lets the count see every write that held one.
        lock_rows(books)
        books.update(
            rating_count=_total(counted_ratings(), Count("pk"), 0),
            star_sum=_total(counted_ratings(), Sum("stars"), 0.0),
            copies_sold=_total(Sale.objects.all(), Sum("quantity"), 0),
        )


def _total(rows: QuerySet[Any], aggregate: Aggregate, zero: float) -> Coalesce:
    rows = rows.filter(book=OuterRef("pk")).values("book")
    return Coalesce(Subquery(rows.annotate(total=aggregate).values("total")), zero)
