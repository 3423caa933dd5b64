"""What a book's page says of it, beyond its card."""

from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import F

from bookstore.catalog.buying import buy_link, edition_to_offer, price_label
from bookstore.catalog.cards import BookCard
from bookstore.catalog.models import Book, Credit, Edition
from bookstore.core.context import current_shop
from bookstore.core.text import slug_for
from bookstore.storefront.addresses import author_path, genre_path, series_path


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
        # One row for each genre, of which it may have none.
        rows = Book.objects.filter(pk=book.id).order_by("genre_links__position", "genre_links__id")
        fields = ("genre_links__genre__name", "genre_links__genre__slug")
        found = list(rows.values_list("description", "language", "pages", *fields))
        description, language, pages = found[0][:3] if found else ("", "", None)
        credits = Credit.objects.filter(book_id=book.id)
        authors = credits.values_list("author_id", "author__name", "author__slug", "role")
        editions = list(Edition.objects.filter(book_id=book.id))
        best = edition_to_offer(editions)
        return cls(
            description,
            language,
            pages,
            contributors=[
                Contributor(name, author_path(pk, slug), role) for pk, name, slug, role in authors
            ],
            genres=[Link(name, genre_path(slug)) for *_, name, slug in found if name],
            series=_series_link(book),
            offers=[_offer(book, edition) for edition in editions],
            best_offer=_offer(book, best) if best or not editions else None,
        )


def series_in_order(series_id: int) -> list[int]:
    """Single volumes, then the unnumbered, then box sets."""
    order = (F("last_volume").asc(nulls_first=True), F("volume").asc(nulls_last=True), "year", "pk")
    volumes = Book.objects.visible().filter(series_id=series_id).order_by(*order)
    return list(volumes.values_list("pk", flat=True))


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
