"""Genres, authors and series. An author or series of only hidden books is hidden with them."""

from typing import Any, ClassVar

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce
from rest_framework import serializers
from rest_framework.exceptions import NotFound

from bookstore.api.access.callers import ANYONE
from bookstore.api.catalogue.details import GenreName, Name
from bookstore.api.catalogue.summaries import Book, summaries
from bookstore.api.protocol.cursors import PageQuery, page_of, rows_after_cursor
from bookstore.api.protocol.endpoints import Endpoint, operation
from bookstore.api.protocol.inputs import Text
from bookstore.api.protocol.json import JSON
from bookstore.catalog import models
from bookstore.catalog.cards import cards_by_id
from bookstore.catalog.series import series_key
from bookstore.core.models import Revision
from bookstore.core.revisions import kept_until_changed
from bookstore.core.text import name_key

UNKNOWN_COMES_LAST = 1e9
NamePage = page_of(Name)


class Genre(GenreName):
    book_count = serializers.IntegerField()


class GenreList(serializers.Serializer):
    results = Genre(many=True)


class NameQuery(PageQuery):
    q = Text(required=False, help_text="Part of the name, blind to case, accents and spaces.")


class NameWithBooks(Name, page_of(Book)):  # type: ignore[misc]
    """An author or a series, and a page of its books."""


class Genres(Endpoint):
    @operation("List the genres", ANYONE, GenreList, etag=True)
    def get(self) -> JSON:
        return {"results": _counted_genres()}


@kept_until_changed(Revision.Topic.CATALOGUE)
def _counted_genres() -> list[Any]:
    visible = Count("books", filter=Q(books__hidden=False))
    return list(models.Genre.objects.values("slug", "name", book_count=visible).order_by("key"))


class NamedEndpoint(Endpoint):
    model: ClassVar[type[models.Author | models.Series]]
    link: ClassVar[str]  # The field of Book that leads to it.
    key_of = staticmethod(name_key)

    @classmethod
    def visible(cls) -> QuerySet[Any]:
        books = models.Book.objects.visible().filter(**{cls.link: OuterRef("pk")})
        return cls.model.objects.filter(Exists(books))

    def page_of_names(self) -> JSON:
        names = self.visible().values_list("id", "name", "key", named=True)
        if "q" in self.query:
            names = names.filter(key__contains=self.key_of(self.query["q"]))
        rows, next_page = rows_after_cursor(self, names, "key", "id")
        return {"results": [{"id": row.id, "name": row.name} for row in rows], "next": next_page}

    def with_books(self, pk: int, *, ordered_by: str) -> JSON:
        named = self.visible().filter(pk=pk).values("id", "name").first()
        if named is None:
            raise NotFound(f"There is no such {self.model._meta.verbose_name}.")
        place = Coalesce(F(ordered_by) * 1.0, UNKNOWN_COMES_LAST)
        books = models.Book.objects.visible().filter(**{self.link: pk}).annotate(place=place)
        rows, next_page = rows_after_cursor(
            self, books.values_list("id", "place", named=True), "place", "id"
        )
        results = summaries(self.request, cards_by_id(row.id for row in rows).values())
        return named | {"results": list(results.values()), "next": next_page}


class Authors(NamedEndpoint):
    model, link = models.Author, "authors"

    @operation("List the authors", ANYONE, NamePage, NameQuery, etag=True)
    def get(self) -> JSON:
        return self.page_of_names()


class OneAuthor(NamedEndpoint):
    model, link = models.Author, "authors"

    @operation("Get an author and their books", ANYONE, NameWithBooks, PageQuery, etag=True)
    def get(self, author_id: int) -> JSON:
        merged = models.AuthorAlias.objects.filter(former_id=author_id).first()
        return self.with_books(merged.author_id if merged else author_id, ordered_by="year")


class AllSeries(NamedEndpoint):
    model, link = models.Series, "series"
    key_of = staticmethod(series_key)

    @operation("List the series", ANYONE, NamePage, NameQuery, etag=True)
    def get(self) -> JSON:
        return self.page_of_names()


class OneSeries(NamedEndpoint):
    model, link = models.Series, "series"

    @operation("Get a series and its books, in order", ANYONE, NameWithBooks, PageQuery, etag=True)
    def get(self, series_id: int) -> JSON:
        merged = models.SeriesAlias.objects.filter(former_id=series_id).first()
        return self.with_books(merged.series_id if merged else series_id, ordered_by="volume")
