"""Shelves made ready for a template."""

from collections.abc import Iterable
from typing import NamedTuple

from bookstore.catalog.cards import BookCard
from recommendations.shelves import Shelf, ShelfKind
from recommendations.shelves.keys import ABOUT_A_BOOK


class Row(NamedTuple):
    key: str
    title: str
    books: list[BookCard]
    notes: dict[int, str]
    see_all: str

    @classmethod
    def of(cls, shelf: Shelf, *, genre_slug: str = "") -> "Row":
        reasons = {item.book.id: item.reason.text for item in shelf.items}
        # A reason that only repeats the heading is left out.
        repeats = shelf.key.kind in ABOUT_A_BOOK or len(set(reasons.values())) == 1
        return cls(
            key=str(shelf.key),
            title=shelf.title,
            books=[item.book for item in shelf.items],
            notes={} if repeats and shelf.key.kind != ShelfKind.STAFF else reasons,
            see_all=f"/shelves/{shelf.key}/" + (f"?genre={genre_slug}" if genre_slug else ""),
        )


def book_ids_in(rows: Iterable[Row]) -> list[int]:
    return [book.id for row in rows for book in row.books]
