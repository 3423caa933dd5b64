"""The sitemap, in pages small enough to serve quickly from a large catalogue."""

from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.sitemaps import Sitemap
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.encoding import iri_to_uri

from bookstore.catalog.models import Author, Book, Genre, Series
from bookstore.catalog.models.book import book_path
from bookstore.storefront.addresses import author_path, genre_path, series_path


class Section(Sitemap):
    limit = 2000

    def __init__(self, rows: QuerySet[Any], path: Callable[..., str], *fields: str) -> None:
        self.rows, self.path = rows.order_by("pk").values_list(*fields), path

    def items(self) -> QuerySet[Any]:
        return self.rows.all()

    def location(self, item: tuple[Any, ...]) -> str:
        return iri_to_uri(self.path(*item))

    def get_protocol(self, protocol: str | None = None) -> str:
        return urlsplit(settings.PUBLIC_URL).scheme or super().get_protocol(protocol)


def _with_books(model: type[Author | Series | Genre], link: str) -> QuerySet[Any]:
    return model.objects.filter(Exists(Book.objects.visible().filter(**{link: OuterRef("pk")})))


SECTIONS = {
    "books": Section(Book.objects.visible(), book_path, "pk", "slug"),
    "authors": Section(_with_books(Author, "authors"), author_path, "pk", "slug"),
    "series": Section(_with_books(Series, "series"), series_path, "pk", "slug"),
    "genres": Section(_with_books(Genre, "genres"), genre_path, "slug"),
}
