"""The things that can be merged, as the screens see them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import F, ForeignKey, QuerySet
from django.urls import reverse

from bookstore.catalog.models import Author, Book, BookGenre, Credit, Genre, Series
from bookstore.readers.models import Rating, ReadingStatus, Sale
from bookstore.staff.merging import lookalikes, merges
from bookstore.staff.merging.lookalikes import Pair
from bookstore.staff.relations import count_of

MOST_IN_A_MERGE = 20
_SHOWN_FIRST = ("hidden", "-weight", "pk")


@dataclass(frozen=True)
class Mergeable:
    name: str
    merge: Callable[..., None]
    likely_pairs: Callable[[], Iterable[Pair]]
    rows: Callable[[], QuerySet[Any]]
    numerous: "list[ForeignKey[Any, Any]]"
    """What may point at one in such numbers that it is moved in batches, ahead of the merge."""

    rows_per_book: int = 1
    """How many of those can be moved in the time that it takes to change one book."""

    keep_first: tuple[str, ...] = ("-weight", "pk")
    """The order of `rows` whose first is offered as the one to keep."""

    @property
    def plural(self) -> str:
        return str(self.rows().model._meta.verbose_name_plural)


def _books() -> QuerySet[Any]:
    weighed = Book.objects.annotate(weight=F("rating_count") + F("copies_sold"))
    return weighed.select_related("series").prefetch_related("editions")


def _authors() -> QuerySet[Any]:
    return Author.objects.annotate(weight=count_of(Author.credits.field))


def _series() -> QuerySet[Any]:
    return Series.objects.annotate(weight=count_of(Book.series.field))


def _genres() -> QuerySet[Any]:
    return Genre.objects.annotate(weight=count_of(Genre.book_links.field))


MERGEABLES = {
    kind.name: kind
    for kind in [
        Mergeable(
            "book",
            merges.merge_books,
            lookalikes.book_pairs,
            _books,
            [Rating.book.field, ReadingStatus.book.field, Sale.book.field],
            rows_per_book=10,
            keep_first=_SHOWN_FIRST,
        ),
        Mergeable(
            "author", merges.merge_authors, lookalikes.author_pairs, _authors, [Credit.author.field]
        ),
        Mergeable(
            "series", merges.merge_series, lookalikes.series_pairs, _series, [Book.series.field]
        ),
        Mergeable(
            "genre", merges.merge_genres, lookalikes.genre_pairs, _genres, [BookGenre.genre.field]
        ),
    ]
}


def merge_url(kind: str, ids: Iterable[int]) -> str:
    return reverse("admin:merge", args=[kind], query={"id": list(ids)})
