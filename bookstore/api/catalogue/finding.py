"""The list of books: search, filters and look-up."""

from typing import Any

import numpy as np
from rest_framework.exceptions import ValidationError

from bookstore.api.catalogue.filters import FilterInput
from bookstore.api.protocol.cursors import PageQuery, next_address, position
from bookstore.api.protocol.endpoints import Endpoint
from bookstore.api.protocol.inputs import Choice, Text
from bookstore.api.protocol.json import JSON
from bookstore.catalog.browse import Found, Sort, browse_books
from bookstore.catalog.filters import passing
from bookstore.catalog.index import current_index
from bookstore.catalog.isbn import BadIsbn, to_isbn13
from bookstore.catalog.lookup import BookRef, find_books
from bookstore.catalog.search import LONGEST_QUERY, Results, search_books

_LOOK_UPS = ("book_id", "isbn", "sku")


class Isbn(Text):
    def to_internal_value(self, data: Any) -> str:
        try:
            return to_isbn13(super().to_internal_value(data))
        except BadIsbn as error:
            raise ValidationError(str(error)) from None


class BookQuery(FilterInput, PageQuery):
    q = Text(
        LONGEST_QUERY, required=False, allow_blank=True, help_text="Title, author, series or ISBN."
    )
    book_id = Text(required=False, help_text="Any id that the book has had.")
    isbn = Isbn(required=False)
    sku = Text(required=False)
    sort = Choice(
        Sort.values,
        required=False,
        help_text="Without it, a search gives the best match first. Other lists go in the order "
        "that books were added, which no change disturbs, and so suits copying the catalogue.",
    )

    def validate(self, attrs: JSON) -> JSON:
        if attrs.get("q") == "":  # An empty search box.
            del attrs["q"]
        ways = [name for name in ("q", *_LOOK_UPS) if name in attrs]
        if len(ways) > 1:
            raise ValidationError({ways[1]: f"Give this or {ways[0]}, not both."})
        return super().validate(attrs)


def find_page(view: Endpoint) -> tuple[list[int], int, str | None]:
    """The page's books, how many there are in all, and the address of the next page."""
    query, limit = view.query, view.query["limit"]
    filters = query["filters"]
    look_up = {name: query[name] for name in _LOOK_UPS if name in query}
    start = position(view, 0)
    if look_up or not ("q" in query or "sort" in query):
        listing = current_index().listing
        ids = listing.ids[passing(listing, filters)]
        if look_up:
            ids = ids[np.isin(ids, list(find_books([BookRef(**look_up)]).values()))]
        rest = ids[ids > start]
        page = rest[:limit].tolist()
        return page, len(ids), next_address(view, page[-1]) if len(rest) > limit else None
    found: Found | Results
    if "q" in query:
        found = search_books(query["q"], filters, sort=query.get("sort"), offset=start, limit=limit)
    else:
        found = browse_books(filters, sort=query["sort"], offset=start, limit=limit)
    more = start + limit < found.total
    return found.ids, found.total, next_address(view, start + limit) if more else None
