"""Which edition of a book to offer, and where its Buy link leads."""

import re
from collections.abc import Iterable
from urllib.parse import quote

from bookstore.catalog.models import Edition

_PLACEHOLDER = re.compile(r"\{(isbn|sku|book_id|title)\}")


def edition_to_offer(editions: Iterable[Edition]) -> Edition | None:
    """The cheapest that is in stock."""
    return min(
        (edition for edition in editions if edition.in_stock),
        key=lambda edition: (edition.price is None, edition.price or 0, edition.pk),
        default=None,
    )


def buy_link(pattern: str, *, book_id: str, title: str, edition: Edition | None) -> str:
    """The edition's own page, or else the shop's pattern filled in.

    It is "" if the pattern asks for something that the edition lacks.
    """
    if edition and edition.product_url:
        return edition.product_url
    if not pattern:
        return ""
    values = {
        "book_id": book_id,
        "title": title,
        "isbn": (edition.isbn if edition else None) or "",
        "sku": (edition.sku if edition else None) or "",
    }
    if not all(values[name] for name in _PLACEHOLDER.findall(pattern)):
        return ""
    return _PLACEHOLDER.sub(lambda match: quote(values[match[1]], safe=""), pattern)
