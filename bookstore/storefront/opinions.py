"""What the person asking has said about the books on a page."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from django.http import HttpRequest

from bookstore.core.id_lists import IN_LIST, id_list
from bookstore.core.sql import fetch_all
from bookstore.storefront.changes import Change
from bookstore.storefront.pending import pending_changes
from bookstore.storefront.visitors import current_reader

_SELECT_SAVED = f"""
    SELECT book_id, stars, '' FROM readers_rating WHERE reader_id = %s AND book_id {IN_LIST}
    UNION ALL
    SELECT book_id, 0, status FROM readers_readingstatus WHERE reader_id = %s AND book_id {IN_LIST}
"""


class Opinion(NamedTuple):
    stars: float = 0  # Nought is unrated.
    status: str = ""

    def after(self, change: Change) -> "Opinion":
        if change.stars is None:
            return Opinion(self.stars, change.status or "")
        return Opinion(change.stars, "" if change.ends(self.status) else self.status)


NO_OPINION = Opinion()


def opinions_of(request: HttpRequest, book_ids: Iterable[int]) -> dict[int, Opinion]:
    """Remembered for the request, so a page that asks for all its books first makes one query."""
    known: dict[int, Opinion] = vars(request).setdefault("_opinions", {})
    missing = set(book_ids) - known.keys()
    if not missing:
        return known
    known.update(dict.fromkeys(missing, NO_OPINION))
    if reader := current_reader(request):
        known.update(_saved_opinions(reader.pk, missing))
    else:
        for change in pending_changes(request):
            known[change.book_id] = known.get(change.book_id, NO_OPINION).after(change)
    return known


def _saved_opinions(reader_id: int, book_ids: Collection[int]) -> dict[int, Opinion]:
    found: dict[int, Opinion] = {}
    for book_id, stars, status in fetch_all(_SELECT_SAVED, [reader_id, id_list(book_ids)] * 2):
        other = found.get(book_id, NO_OPINION)
        found[book_id] = Opinion(stars or other.stars, status or other.status)
    return found
