"""What a book's page says of it, beyond its card."""

from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from bookstore.catalog.buying import buy_link, edition_to_offer
from bookstore.catalog.cards import BookCard
from bookstore.catalog.models import Edition
from bookstore.core.context import current_shop
from bookstore.core.sql import fetch_all
from bookstore.core.text import slug_for
from bookstore.storefront.addresses import author_path, genre_path, series_path

_SYMBOLS = {"GBP": "£", "USD": "$", "EUR": "€", "INR": "₹"}

_NAMES = """
    SELECT 'author', a.id, a.name, a.slug, c.position, c.id FROM catalog_credit c
    JOIN catalog_author a ON a.id = c.author_id WHERE c.book_id = %s
    UNION ALL
    SELECT 'genre', g.id, g.name, g.slug, l.position, l.id FROM catalog_bookgenre l
    JOIN catalog_genre g ON g.id = l.genre_id WHERE l.book_id = %s
    ORDER BY 5, 6
"""
_EDITIONS = "SELECT * FROM catalog_edition WHERE book_id = %s ORDER BY id"
_VOLUMES = """
    SELECT id FROM catalog_book WHERE series_id = %s AND NOT hidden
    ORDER BY last_volume NULLS FIRST, volume NULLS LAST, year, id
"""


class Link(NamedTuple):
    name: str
    url: str


class Offer(NamedTuple):
    edition: Edition | None  # None for a book that has no editions.
    price: str
    buy_url: str


@dataclass(frozen=True)
class BookDetails:
    description: str
    language: str
    pages: int | None
    authors: list[Link]
    genres: list[Link]
    series: Link | None
    offers: list[Offer]
    best_offer: Offer | None  # None if every edition is out of stock.

    @classmethod
    def of(cls, book: BookCard) -> "BookDetails":
        [(description, language, pages)] = fetch_all(
            "SELECT description, language, pages FROM catalog_book WHERE id = %s", [book.id]
        ) or [("", "", None)]
        names = fetch_all(_NAMES, [book.id, book.id])
        editions = list(Edition.objects.raw(_EDITIONS, [book.id]))
        best = edition_to_offer(editions)
        return cls(
            description,
            language,
            pages,
            authors=[Link(n[2], author_path(n[1], n[3])) for n in names if n[0] == "author"],
            genres=[Link(n[2], genre_path(n[3])) for n in names if n[0] == "genre"],
            series=_series_link(book),
            offers=[_offer(book, edition) for edition in editions],
            best_offer=_offer(book, best) if best or not editions else None,
        )


def series_in_order(series_id: int) -> list[int]:
    """Single volumes, then the unnumbered, then box sets."""
    return [book_id for (book_id,) in fetch_all(_VOLUMES, [series_id])]


def volume_label(book: BookCard) -> str:
    if book.volume is None:
        return ""
    if book.last_volume is None:
        return f"Book {book.volume:g}"
    return f"Books {book.volume:g}–{book.last_volume:g}"


def _series_link(book: BookCard) -> Link | None:
    if not (book.series_id and book.series_name):
        return None
    return Link(book.series_name, series_path(book.series_id, slug_for(book.series_name)))


def _offer(book: BookCard, edition: Edition | None) -> Offer:
    shop = current_shop()
    link = buy_link(shop.buy_url, book_id=book.public_id, title=book.title, edition=edition)
    if edition is None:
        return Offer(None, "", link)
    return Offer(edition, _price(edition.price, shop.currency), link if edition.in_stock else "")


def _price(amount: Decimal | None, currency: str) -> str:
    if amount is None:
        return ""
    if currency in _SYMBOLS:
        return f"{_SYMBOLS[currency]}{amount:,.2f}"
    return f"{currency} {amount:,.2f}".removesuffix(".00")
