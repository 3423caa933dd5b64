"""Shelves made ready for a template, as rows and in pages."""

from collections.abc import Iterable
from typing import NamedTuple

from django.http import Http404, HttpRequest
from django.utils.http import base36_to_int, int_to_base36

from bookstore.catalog.cards import BookCard
from recommendations.engine.picks import ReasonKind
from recommendations.shelves import Shelf, ShelfKey, ShelfKind, Shelves, Subject

MOST_BOOKS = 336  # Keeps the link to the next page under 2,000 characters.


class Row(NamedTuple):
    key: str
    title: str
    books: list[BookCard]
    notes: dict[int, str]
    see_all: str

    @classmethod
    def of(cls, shelf: Shelf, *, genre_slug: str = "") -> "Row":
        # A reason that only repeats the heading is left out, but staff's choices always say so.
        texts = {item.reason.text for item in shelf.items}
        is_a_wish = shelf.key.kind == ShelfKind.DISCOVER  # Whose heading gives no reason.
        repeats = shelf.key.subject == Subject.BOOK or (len(texts) == 1 and not is_a_wish)
        return cls(
            key=str(shelf.key),
            title=shelf.title,
            books=[item.book for item in shelf.items],
            notes={
                item.book.id: item.reason.text
                for item in shelf.items
                if not repeats or item.reason.kind == ReasonKind.STAFF_PICK
            },
            see_all=f"/shelves/{shelf.key}/" + (f"?genre={genre_slug}" if genre_slug else ""),
        )


def book_ids_in(rows: Iterable[Row]) -> list[int]:
    return [book.id for row in rows for book in row.books]


class ShelfPage(NamedTuple):
    row: Row
    is_first: bool
    next_query: str  # Empty on the last page.
    is_cut_short: bool  # The shelf goes on, but the link would grow too long.


def shelf_page(request: HttpRequest, shelves: Shelves, key: ShelfKey, size: int) -> ShelfPage:
    """The next page's link names every book so far, so none can come twice, however the reader's
    ratings reorder the shelf in between."""
    shown = _shown(request)
    shelf = shelves.get(key, size, shown=shown)
    so_far = [*shown, *(item.book.id for item in shelf.items)]
    query = request.GET.copy()
    query["after"] = ".".join(map(int_to_base36, so_far))
    is_full, at_limit = len(shelf.items) == size, len(so_far) >= MOST_BOOKS
    next_query = f"?{query.urlencode()}" if is_full and not at_limit else ""
    return ShelfPage(Row.of(shelf), not shown, next_query, is_full and at_limit)


def _shown(request: HttpRequest) -> list[int]:
    after = request.GET.get("after", "")
    words = after.split(".") if after else []
    if len(words) > MOST_BOOKS or not all(
        w.isascii() and w.isalnum() and len(w) < 12 for w in words
    ):
        raise Http404
    return [base36_to_int(word) for word in words]
