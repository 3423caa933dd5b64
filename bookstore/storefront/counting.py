"""Which requests count towards a shelf's figures."""

import re
from contextlib import suppress

from django.http import HttpRequest

from recommendations.shelves import ShelfKey, ShelfKind, has_its_subject

MOST_SHELVES_AT_ONCE = 30
# Most crawlers run no script, and so report nothing. This is for those that do.
_CRAWLER = re.compile(r"(?<!cu)bot\b|crawl|spider|slurp|lighthouse|preview", re.IGNORECASE)


def shelves_to_count(request: HttpRequest) -> list[ShelfKey]:
    """The real shelves that a POST names."""
    if _CRAWLER.search(request.headers.get("User-Agent", "")):
        return []
    keys = []
    for name in dict.fromkeys(request.POST.getlist("shelf")[:MOST_SHELVES_AT_ONCE]):
        with suppress(ValueError):
            keys.append(ShelfKey.parse(name))
    # The others are counted by their kind, whatever their subject.
    return [key for key in keys if key.kind != ShelfKind.STAFF or has_its_subject(key)]
