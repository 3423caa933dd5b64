"""Each book's count of ratings, sum of stars and copies sold."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import Aggregate, Count, OuterRef, Subquery, Sum
from django.db.models.functions import Coalesce

from bookstore.catalog.models import Book
from bookstore.core.batches import batched
from bookstore.core.errors import Refusal
from bookstore.core.sql import fetch_all
from bookstore.readers.models import Rating, Sale


def adjust_rating_totals(book_id: int, *, count: int, stars: float) -> None:
    if not fetch_all(
        "UPDATE catalog_book SET rating_count = rating_count + %s, star_sum = star_sum + %s "
        "WHERE id = %s RETURNING id",
        [count, stars, book_id],
    ):
        raise Refusal("This book is no longer in the catalogue.")


@transaction.atomic
def recount_totals(book_ids: Iterable[int]) -> None:
    """Counts again from the rows, after a merge or a deletion."""
    for batch in batched(sorted(set(book_ids))):
        books = Book.objects.filter(pk__in=batch)
        # Waiting for the locks first lets the count see every write that held one.
        list(books.select_for_update(no_key=True).order_by("pk").values_list("pk"))
        books.update(
            rating_count=_total(Rating, Count("pk"), 0),
            star_sum=_total(Rating, Sum("stars"), 0.0),
            copies_sold=_total(Sale, Sum("quantity"), 0),
        )


def _total(model: type[Rating | Sale], aggregate: Aggregate, zero: float) -> Coalesce:
    rows = model.objects.filter(book=OuterRef("pk")).values("book")
    return Coalesce(Subquery(rows.annotate(total=aggregate).values("total")), zero)
