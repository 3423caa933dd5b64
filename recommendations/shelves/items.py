"""Shelves as they are shown."""

from typing import NamedTuple

from bookstore.catalog.cards import BookCard
from recommendations.shelves.keys import ShelfKey


class Named(NamedTuple):
    id: int
    name: str
    slug: str


class ShelfReason(NamedTuple):
    kind: str  # One of the engine's ReasonKind.
    text: str
    book: BookCard | None = None
    author: Named | None = None
    series: Named | None = None
    genre: Named | None = None
    stars: float | None = None


class ShelfItem(NamedTuple):
    book: BookCard
    score: float
    reason: ShelfReason
    predicted_stars: float | None


class Shelf(NamedTuple):
    key: ShelfKey
    title: str
    items: list[ShelfItem]
    model_version: int | None  # None while the shop has no model.
