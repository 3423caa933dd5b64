"""What a book's page says of it, beyond its card."""

from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import F

from bookstore.catalog.buying import buy_link, edition_to_offer, price_label
from bookstore.catalog.cards import BookCard
from bookstore.catalog.models import Book, BookGenre, Credit, Edition
from bookstore.core.context import current_shop
from bookstore.core.prepared import prepared_filter
from bookstore.core.text import slug_for
from bookstore.storefront.addresses import author_path, genre_path, series_path

_text_of = prepared_filter(Book.objects.values_list("description", "language", "pages"), "pk")
_editions_of = prepared_filter(Edition.objects.all(), "book")
_genres_of = prepared_filter(BookGenre.objects.values_list("genre__name", "genre__slug"), "book")
_credits_of = prepared_filter(
    Credit.objects.values_list("author_id", "author__name", "author__slug", "role"), "book"
)
_IN_ORDER = (F("last_volume").asc(nulls_first=True), F("volume").asc(nulls_last=True), "year", "pk")
_volumes_of = prepared_filter(
    Book.objects.visible().order_by(*_IN_ORDER).values_list("pk"), "series"
)


class Link(NamedTuple):
    name: str
    url: str


class Contributor(NamedTuple):
    name: str
    url: str
    role: str


class Offer(NamedTuple):
    edition: Edition | None  # None for a book that has no editions.
    price: str
    buy_url: str


@dataclass(frozen=True)
class BookDetails:
    description: str
    language: str
    pages: int | None
    contributors: list[Contributor]
    genres: list[Link]
    series: Link | None
    offers: list[Offer]
    best_offer: Offer | None  # None if every edition is out of stock.

    @classmethod
    def of(cls, book: BookCard) -> "BookDetails":
        description, language, pages = next(iter(_text_of(book.id)), ("", "", None))
        editions = _editions_of(book.id)
        best = edition_to_offer(editions)
        return cls(
            description,
            language,
            pages,
            contributors=[
                Contributor(name, author_path(pk, slug), role)
                for pk, name, slug, role in _credits_of(book.id)
            ],
            genres=[Link(name, genre_path(slug)) for name, slug in _genres_of(book.id)],
            series=_series_link(book),
            offers=[_offer(book, edition) for edition in editions],
            best_offer=_offer(book, best) if best or not editions else None,
        )


def series_in_order(series_id: int) -> list[int]:
    """Single volumes, then the unnumbered, then box sets."""
    return [book_id for (book_id,) in _volumes_of(series_id)]


def _series_link(book: BookCard) -> Link | None:
    if not (book.series_id and book.series_name):
        return None
    return Link(book.series_name, series_path(book.series_id, slug_for(book.series_name)))


def _offer(book: BookCard, edition: Edition | None) -> Offer:
    shop = current_shop()
    link = buy_link(shop.buy_url, book_id=book.public_id, title=book.title, edition=edition)
    if edition is None:
        return Offer(None, "", link)
    return Offer(
        edition, price_label(edition.price, shop.currency), link if edition.in_stock else ""
    )
