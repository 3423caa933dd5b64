"""Which edition of a book to offer, and where its Buy link leads."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from decimal import Decimal
from typing import NamedTuple, cast
from urllib.parse import quote

from django.conf import settings
from django.utils.encoding import iri_to_uri

from bookstore.catalog.cards import BookCard
from bookstore.catalog.models import Edition
from bookstore.core.context import current_shop
from bookstore.core.errors import Refusal
from bookstore.core.id_lists import IN_LIST, id_list
from bookstore.core.sql import fetch_all

_SYMBOLS = {"GBP": "£", "USD": "$", "EUR": "€", "INR": "₹"}
_PLACEHOLDER = re.compile(r"\{(isbn|sku|book_id|title)\}")


def check_pattern(pattern: str) -> None:
    """Refuses braces that `buy_link` would leave in the link."""
    if stray := re.search(r"\{[^{}]*\}|[{}]", _PLACEHOLDER.sub("", pattern)):
        raise Refusal(
            f"“{stray[0]}” cannot be filled in. Use {{isbn}}, {{sku}}, {{book_id}} or {{title}}."
        )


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


def price_label(amount: Decimal | None, currency: str) -> str:
    if amount is None:
        return ""
    if currency in _SYMBOLS:
        return f"{_SYMBOLS[currency]}{amount:,.2f}"
    return f"{currency} {amount:,.2f}".removesuffix(".00")


class Listing(NamedTuple):
    """A book as it is shown away from the site, in a mail or a file."""

    isbn: str
    price: Decimal | None
    cover: str
    link: str  # Its Buy link, or else its page here.


def listings(cards: Iterable[BookCard]) -> dict[int, Listing]:
    books = {card.id: card for card in cards}
    editions, pattern, found = editions_by_book(books), current_shop().buy_url, {}
    for pk, book in books.items():
        first = min(editions[pk], key=lambda edition: edition.pk, default=NO_EDITION)
        edition = edition_to_offer(editions[pk]) or first
        link = buy_link(pattern, book_id=book.public_id, title=book.title, edition=edition)
        cover, link = (
            iri_to_uri(settings.PUBLIC_URL + url if url.startswith("/") else url)
            for url in (book.cover, link or book.url)
        )
        found[pk] = Listing(edition.isbn or "", edition.price, cover, link)
    return found


class _EditionRow(NamedTuple):
    """Stands in for an Edition, which takes longer to build than to read."""

    pk: int = 0
    isbn: str | None = None
    sku: str | None = None
    format: str = ""
    price: float | None = None
    product_url: str = ""
    in_stock: bool = True


NO_EDITION = cast(Edition, _EditionRow())


def editions_by_book(book_ids: Collection[int]) -> dict[int, list[Edition]]:
    editions = defaultdict(list)
    if book_ids:
        for book_id, *values in fetch_all(
            "SELECT book_id, id, isbn, sku, format, price, product_url, COALESCE(quantity, 1) > 0 "
            f"FROM catalog_edition WHERE book_id {IN_LIST}",
            [id_list(book_ids)],
        ):
            editions[book_id].append(cast(Edition, _EditionRow(*values)))
    return editions
