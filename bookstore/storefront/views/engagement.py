"""Which requests count towards a shelf's figures."""

import re
from contextlib import suppress

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from bookstore.catalog.cards import cards_by_id
from bookstore.storefront.visitors import current_reader
from recommendations.engagement import Event, report
from recommendations.shelves import ShelfKey, ShelfKind, has_its_subject

MOST_SHELVES_AT_ONCE = 30
_KEY = re.compile(r"[0-9]{1,18}")
# Most crawlers run no script, and so report nothing. This is for those that do.
_CRAWLER = re.compile(r"(?<!cu)bot\b|crawl|spider|slurp|lighthouse|preview", re.IGNORECASE)


def is_crawler(request: HttpRequest) -> bool:
    return bool(_CRAWLER.search(request.headers.get("User-Agent", "")))


def shelves_to_count(request: HttpRequest) -> list[ShelfKey]:
    """The real shelves that a POST names."""
    if is_crawler(request):
        return []
    keys = []
    for name in dict.fromkeys(request.POST.getlist("shelf")[:MOST_SHELVES_AT_ONCE]):
        with suppress(ValueError):
            keys.append(ShelfKey.parse(name))
    # The others are counted by their kind, whatever their subject.
    return [key for key in keys if key.kind != ShelfKind.STAFF or has_its_subject(key)]


@require_POST
def engagement(request: HttpRequest) -> HttpResponse:
    """The browser's word that shelves came into view, or that a book on one was opened."""
    keys = shelves_to_count(request)
    if request.POST.get("event") == Event.SHOWN:
        for key in keys:
            report(key, Event.SHOWN)
    elif request.POST.get("event") == Event.CLICKED and keys:
        book = request.POST.get("book", "")
        known = cards_by_id([int(book)] if _KEY.fullmatch(book) else [])
        report(
            keys[0],
            Event.CLICKED,
            book_id=next(iter(known), None),
            reader=current_reader(request),
            visit=request.POST.get("visit", "")[:40],
        )
    return HttpResponse(status=204)
