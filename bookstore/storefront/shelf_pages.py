"""A shelf in pages. The next page's link names every book so far, so none can come twice, however
the reader's ratings reorder the shelf in between."""

from typing import NamedTuple

from django.http import Http404, HttpRequest
from django.utils.http import base36_to_int, int_to_base36

from bookstore.storefront.rows import Row
from recommendations.shelves import ShelfKey, Shelves

# Keeps the link under 2,000 characters.
MOST_BOOKS = 336


class ShelfPage(NamedTuple):
    row: Row
    is_first: bool
    next_query: str  # Empty on the last page.
    is_cut_short: bool  # The shelf goes on, but the link would grow too long.


def shelf_page(request: HttpRequest, shelves: Shelves, key: ShelfKey, size: int) -> ShelfPage:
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
