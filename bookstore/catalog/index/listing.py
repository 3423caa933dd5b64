"""What books are filtered and sorted by, as one array for each fact, in order of id."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bookstore.catalog.audiences import FOR_CHILDREN
from bookstore.catalog.index.words import ARTICLES

# What is kept of a book. An unknown year, length or price is NaN, which no filter lets through.
FACTS = {
    "id": "i8",
    "hidden": "?",
    "in_stock": "?",
    "year": "f4",
    "pages": "f4",
    "price": "f8",
    "language": "S8",
    "audience": "S5",
    "audience_source": "S8",
    "erotica": "?",
    "weighed_ratings": "f4",
    "weighed_stars": "f4",
    "popularity": "f4",
    "search_text": "S48",  # Only its beginning, to sort by title.
}
TOTALS = ("weighed_ratings", "weighed_stars", "popularity")


@dataclass(frozen=True)
class Listing:
    facts: dict[str, NDArray[Any]]
    genre_links: NDArray[np.int64]  # Shape (2, links): book ids, then genre ids.
    orders: dict[str, NDArray[np.intp]] = field(default_factory=dict)  # Sorted rows, once needed.

    @classmethod
    def of(cls, books: Sequence[Sequence[Any]], links: Sequence[tuple[int, int]]) -> "Listing":
        """`books` have the values of FACTS and are in order of id."""
        columns = {name: [book[place] for book in books] for place, name in enumerate(FACTS)}
        columns["language"] = [language_key(code) for code in columns["language"]]
        columns["search_text"] = [_filing_title(text) for text in columns["search_text"]]
        facts = {name: np.array(values, FACTS[name]) for name, values in columns.items()}
        return cls(facts, np.array(links, np.int64).reshape(-1, 2).T.copy())

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def ids(self) -> NDArray[np.int64]:
        return self.facts["id"]

    @cached_property
    def popularity(self) -> NDArray[np.float32]:
        """From 0 to 1, on a logarithmic scale."""
        logarithm = np.log1p(self.facts["popularity"])
        return logarithm / (logarithm.max(initial=0) or 1)

    @cached_property
    def languages(self) -> list[str]:
        codes = np.unique(self.facts["language"][~self.facts["hidden"]])
        return [code.decode() for code in codes if code]

    @cached_property
    def known(self) -> frozenset[str]:
        visible = ~self.facts["hidden"]
        names = ("year", "pages", "price", "weighed_ratings")
        return frozenset(name for name in names if np.nan_to_num(self.facts[name][visible]).any())

    @cached_property
    def for_children(self) -> NDArray[np.bool_]:
        return self.for_audience(*FOR_CHILDREN) & ~self.facts["erotica"]

    def for_audience(self, *bands: str) -> NDArray[np.bool_]:
        return np.isin(self.facts["audience"], [band.encode() for band in bands])

    def in_genre(self, genre_id: int) -> NDArray[np.bool_]:
        book_ids, genre_ids = self.genre_links
        mask = np.zeros(len(self) + 1, bool)  # The spare place takes deleted books.
        mask[self.rows_of(book_ids.compress(genre_ids == genre_id))] = True
        return mask[:-1]

    def rows_of(self, ids: NDArray[np.int64]) -> NDArray[np.intp]:
        """Where each book is, or -1."""
        return self._row_by_id.take(ids, mode="clip")

    @cached_property
    def _row_by_id(self) -> NDArray[np.intp]:
        rows = np.full(self.ids.max(initial=0) + 2, -1)
        rows[self.ids] = np.arange(len(self))
        return rows

    def without(self, ids: NDArray[np.int64]) -> "Listing":
        kept = np.isin(self.ids, ids, invert=True)
        links = self.genre_links.compress(np.isin(self.genre_links[0], ids, invert=True), axis=1)
        return Listing({name: values[kept] for name, values in self.facts.items()}, links)

    def with_books(self, changed: "Listing") -> "Listing":
        rest = self.without(changed.ids)
        places = np.searchsorted(rest.ids, changed.ids)
        return Listing(
            {name: np.insert(rest.facts[name], places, changed.facts[name]) for name in FACTS},
            np.hstack([rest.genre_links, changed.genre_links]),
        )

    def with_totals(self, totals: Sequence[Sequence[float]]) -> "Listing":
        """Each of `totals` is an id and the values of TOTALS. Other books have none."""
        ids, *columns = np.array(totals, float).reshape(-1, 1 + len(TOTALS)).T
        rows = self.rows_of(ids.astype(np.int64))
        fresh = {name: np.zeros_like(self.facts[name]) for name in TOTALS}
        for name, values in zip(TOTALS, columns, strict=True):
            fresh[name][rows[rows >= 0]] = values[rows >= 0]
        return Listing(self.facts | fresh, self.genre_links)


def language_key(code: str) -> bytes:
    """Someone who reads English reads en-GB and en-US."""
    return code.partition("-")[0].lower().encode("ascii", "ignore")


def _filing_title(search_text: str) -> bytes:
    title = search_text.partition(" | ")[0]
    first, _, rest = title.partition(" ")
    return (rest if rest and first in ARTICLES else title).encode()
