"""Which books may go on a shelf, by the catalogue as it is now and not as the model saw it."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from django.db.models import QuerySet
from numpy.typing import NDArray

from bookstore.catalog.models import Book, BookGenre
from bookstore.core.context import current_shop
from bookstore.core.models import Revision
from bookstore.core.revisions import current_revisions
from bookstore.core.sql import fetch_all
from recommendations.live import OpenModel

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class ShelfFilter:
    genre_ids: Collection[int] = ()  # A book must have at least one of them.
    in_stock: bool = False
    exclude: Collection[int] = ()

    @property
    def needs_stock(self) -> bool:
        return self.in_stock or current_shop().recommend_only_in_stock

    def masks(self, model: OpenModel) -> tuple[Mask, Mask]:
        """Over the model's books: those that pass, and those that are in the catalogue at all."""
        catalogue = _catalogue_for(model, current_revisions()[Revision.Topic.CATALOGUE])
        allowed = catalogue.in_stock if self.needs_stock else catalogue.listed
        if self.genre_ids:
            allowed = allowed & np.any([catalogue.in_genre(pk) for pk in self.genre_ids], axis=0)
        if self.exclude:
            allowed = allowed & ~catalogue.mask_of(self.exclude)
        return allowed, catalogue.listed

    def books(self) -> QuerySet[Book]:
        """The same books, for the shelves that need no model."""
        books = Book.objects.visible().exclude(pk__in=self.exclude)
        if self.needs_stock:
            books = books.filter(in_stock=True)
        if self.genre_ids:
            in_genres = BookGenre.objects.filter(genre__in=self.genre_ids)
            books = books.filter(pk__in=in_genres.values("book"))
        return books


class _Catalogue:
    def __init__(self, book_ids: NDArray[Any]) -> None:
        self._book_ids = book_ids
        self._genres: dict[int, Mask] = {}
        rows = fetch_all("SELECT id, in_stock FROM catalog_book WHERE NOT hidden")
        self.listed = self.mask_of(book_id for book_id, _ in rows)
        self.in_stock = self.mask_of(book_id for book_id, in_stock in rows if in_stock)

    def in_genre(self, genre_id: int) -> Mask:
        if genre_id not in self._genres:
            links = BookGenre.objects.filter(genre_id=genre_id).order_by()
            self._genres[genre_id] = self.mask_of(links.values_list("book_id", flat=True))
        return self._genres[genre_id]

    def mask_of(self, book_ids: Iterable[int]) -> Mask:
        mask = np.isin(self._book_ids, np.fromiter(book_ids, np.int64))
        mask.flags.writeable = False  # Requests share it.
        return mask


@lru_cache(maxsize=1)
def _catalogue_for(model: OpenModel, catalogue_revision: int) -> _Catalogue:
    return _Catalogue(model.engine.book_ids)
