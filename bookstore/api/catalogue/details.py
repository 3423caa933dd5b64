"""A book in full."""

from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request

from bookstore.api.catalogue import summaries
from bookstore.api.protocol.json import JSON
from bookstore.catalog import models
from bookstore.catalog.audiences import Audience
from bookstore.catalog.cards import cards_by_id
from bookstore.catalog.roles import Role


class Edition(serializers.Serializer):
    sku = serializers.CharField(allow_null=True)
    isbn = serializers.CharField(allow_null=True)
    format = serializers.CharField(allow_null=True)
    price = serializers.CharField(allow_null=True)
    publisher = serializers.CharField(allow_null=True)
    pages = serializers.IntegerField(allow_null=True)
    published_on = serializers.DateField(allow_null=True)
    in_stock = serializers.BooleanField()
    product_url = serializers.CharField(allow_null=True)


class Name(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()


class Contributor(Name):
    role = serializers.ChoiceField(Role.values)


class GenreName(serializers.Serializer):
    slug = serializers.CharField()
    name = serializers.CharField()


class BookInFull(summaries.Book):
    authors = Contributor(many=True)
    genres = GenreName(many=True)
    description = serializers.CharField(allow_null=True, help_text="Sanitised HTML.")
    keywords = serializers.ListField(child=serializers.CharField())
    language = serializers.CharField(allow_null=True)
    audience = serializers.ChoiceField(Audience.values, allow_null=True)
    editions = Edition(many=True)


def in_full(request: Request, book_id: int) -> JSON:
    book = models.Book.objects.filter(pk=book_id).first()
    summary = summaries.summaries(request, cards_by_id([book_id]).values()).get(book_id)
    if book is None or summary is None:
        raise NotFound("This book has just been removed.")
    authors = book.credits.values_list("author_id", "author__name", "role")
    genres = book.genre_links.values_list("genre__slug", "genre__name")
    return summary | {
        "authors": [{"id": pk, "name": name, "role": role} for pk, name, role in authors],
        "genres": [{"slug": slug, "name": name} for slug, name in genres],
        "description": book.description or None,
        "keywords": book.keywords,
        "language": book.language or None,
        "audience": book.audience or None,
        # How many copies there are is the shop's own business.
        "editions": [
            summaries.codes_and_price(edition)
            | {
                "publisher": edition.publisher or None,
                "pages": edition.pages,
                "published_on": edition.published_on,
                "in_stock": edition.in_stock,
                "product_url": edition.product_url or None,
            }
            for edition in book.editions.all()
        ],
    }
