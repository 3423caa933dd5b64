"""Which books may go on a shelf, by the catalogue as it is now and not as the model saw it."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import lru_cache, reduce

import numpy as np
from django.db.models import QuerySet
from numpy.typing import NDArray

from bookstore.catalog.filters import Filters, passing
from bookstore.catalog.index import current_index
from bookstore.catalog.models import Book, BookGenre
from bookstore.core.context import current_shop
from bookstore.core.models import Revision
from bookstore.core.revisions import current_revisions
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
        stock = Filters(in_stock=self.needs_stock)
        choices = [replace(stock, genre=(genre_id,)) for genre_id in self.genre_ids] or [stock]
        allowed = reduce(np.logical_or, map(catalogue.passing, choices))
        if self.exclude:
            allowed = allowed.copy()
            allowed[model.engine.rows_of(list(self.exclude))] = False
        return allowed, catalogue.passing(Filters())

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
    """The catalogue index's answers, in the order of a model's books."""

    def __init__(self, model: OpenModel) -> None:
        self._listing = current_index().listing
        self._rows = self._listing.rows_of(model.engine.book_ids)
        self._masks: dict[Filters, Mask] = {}

    def passing(self, filters: Filters) -> Mask:
        if filters not in self._masks:
            # A deleted book's row is -1, which reads the False at the end.
            mask = np.append(passing(self._listing, filters), False)[self._rows]
            mask.flags.writeable = False  # Requests share it.
            self._masks[filters] = mask
        return self._masks[filters]


@lru_cache(maxsize=1)
def _catalogue_for(model: OpenModel, catalogue_revision: int) -> _Catalogue:
    return _Catalogue(model)
