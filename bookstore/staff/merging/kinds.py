"""The three things that can be merged, as the screens see them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import F, QuerySet
from django.urls import reverse

from bookstore.catalog.models import Author, Book, Genre
from bookstore.staff.merging import likely_books, likely_names, merges
from bookstore.staff.merging.pairs import Pair
from bookstore.staff.relations import count_of

MOST_IN_A_MERGE = 20


@dataclass(frozen=True)
class Kind:
    name: str
    merge: Callable[..., None]
    likely_pairs: Callable[[], Iterable[Pair]]
    rows: Callable[[], QuerySet[Any]]
    """With a `weight`: of two rows, the heavier is offered as the one to keep."""


def _books() -> QuerySet[Any]:
    weighed = Book.objects.annotate(weight=F("rating_count") + F("copies_sold"))
    return weighed.select_related("series").prefetch_related("editions")


def _authors() -> QuerySet[Any]:
    return Author.objects.annotate(weight=count_of(Author.credits.field))


def _genres() -> QuerySet[Any]:
    return Genre.objects.annotate(weight=count_of(Genre.book_links.field))


KINDS = {
    kind.name: kind
    for kind in [
        Kind("book", merges.merge_books, likely_books.book_pairs, _books),
        Kind("author", merges.merge_authors, likely_names.author_pairs, _authors),
        Kind("genre", merges.merge_genres, likely_names.genre_pairs, _genres),
    ]
}


def merge_url(kind: str, ids: Iterable[int]) -> str:
    return reverse("admin:merge", args=[kind], query={"id": list(ids)})
