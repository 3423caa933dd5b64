"""A book as every list and shelf shows it."""

from collections.abc import Iterable
from functools import partial

from rest_framework import serializers
from rest_framework.request import Request

from bookstore.api.protocol.cursors import site_address
from bookstore.api.protocol.json import JSON
from bookstore.catalog.buying import NO_EDITION, buy_link, edition_to_offer, editions_by_book
from bookstore.catalog.cards import BookCard
from bookstore.catalog.covers import design_for
from bookstore.catalog.models import Edition
from bookstore.core.context import current_shop


class PlaceInSeries(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    volume = serializers.FloatField(allow_null=True)
    last_volume = serializers.FloatField(allow_null=True, help_text="Set for a box set.")


class Offer(serializers.Serializer):
    """The cheapest edition that is in stock."""

    sku = serializers.CharField(allow_null=True)
    isbn = serializers.CharField(allow_null=True)
    format = serializers.CharField(allow_null=True)
    price = serializers.CharField(allow_null=True, help_text="A decimal such as 8.99.")
    currency = serializers.CharField()
    url = serializers.CharField(allow_null=True, help_text="Its Buy link.")


class GeneratedCover(serializers.Serializer):
    """What the widget needs to draw a book's generated cover."""

    classes = serializers.CharField()
    motif = serializers.CharField()
    title = serializers.CharField()
    author = serializers.CharField(allow_blank=True)


class Book(serializers.Serializer):
    id = serializers.CharField()
    title = serializers.CharField()
    byline = serializers.CharField(allow_null=True, help_text="Its first three authors.")
    year = serializers.IntegerField(allow_null=True)
    series = PlaceInSeries(allow_null=True)
    genre = serializers.CharField(allow_null=True, help_text="The slug of its main genre.")
    cover_url = serializers.CharField(allow_null=True)
    generated_cover = GeneratedCover()
    url = serializers.CharField(help_text="Its page in the shop.")
    product_url = serializers.CharField(
        allow_null=True, help_text="Its page on the shop's own site, even if it is sold out."
    )
    rating_count = serializers.IntegerField()
    average_stars = serializers.FloatField(allow_null=True)
    in_stock = serializers.BooleanField()
    offer = Offer(allow_null=True)


def summaries(request: Request, cards: Iterable[BookCard]) -> dict[int, JSON]:
    """By primary key, in the order given, with one query for all their editions."""
    by_id = {card.id: card for card in cards}
    editions, shop, site = editions_by_book(by_id), current_shop(), site_address(request)

    def buying(card: BookCard) -> JSON:
        link_to = partial(buy_link, shop.buy_url, book_id=card.public_id, title=card.title)
        edition = edition_to_offer(editions[card.id])
        link = link_to(edition=edition) or None
        offer = None
        # A shop that lists no editions can still sell by book id.
        if edition or (link and card.in_stock):
            offer = codes_and_price(edition or NO_EDITION) | {
                "currency": shop.currency,
                "url": link,
            }
        others = (link_to(edition=other) for other in editions[card.id])
        return {"offer": offer, "product_url": link or next(filter(None, others), None)}

    return {
        card.id: {
            "id": card.public_id,
            "title": card.title,
            "byline": card.byline or None,
            "year": card.year,
            "series": card.series_id
            and {
                "id": card.series_id,
                "name": card.series_name,
                "volume": card.volume,
                "last_volume": card.last_volume,
            },
            "genre": card.genre_slug,
            "cover_url": site + cover if (cover := card.cover).startswith("/") else cover or None,
            "generated_cover": design_for(card)._asdict(),
            "url": site + card.url,
            "rating_count": card.rating_count,
            "average_stars": rounded(card.average_stars),
            "in_stock": bool(card.in_stock),
            **buying(card),
        }
        for card in by_id.values()
    }


def codes_and_price(edition: Edition) -> JSON:
    return {
        "sku": edition.sku,
        "isbn": edition.isbn,
        "format": edition.format or None,
        "price": None if edition.price is None else f"{edition.price:.2f}",
    }


def rounded(number: float | None, places: int = 2) -> float | None:
    return None if number is None else round(float(number), places)
