from typing import Any

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from bookstore.catalog.models import Genre

MOST_GENRES_OFFERED = 60


class GenreFilter(admin.SimpleListFilter):
    """A shop with more genres than fit here reaches their books from the list of genres."""

    title = parameter_name = "genre"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        genres = Genre.objects.values_list("slug", "name")
        offered = list(genres[: MOST_GENRES_OFFERED + 1])
        if len(offered) > MOST_GENRES_OFFERED:
            return list(genres.filter(slug=self.value()))
        return offered

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(genres__slug=self.value()) if self.value() else queryset

    def has_output(self) -> bool:
        # Django skips a filter without choices, which would show every book for an unknown genre.
        return bool(self.value()) or super().has_output()


class MissingFilter(admin.SimpleListFilter):
    title = "what is missing"
    parameter_name = "missing"

    GAPS = {
        "author": Q(byline=""),
        "genre": Q(main_genre=None),
        "description": Q(description=""),
        "cover": Q(cover="", cover_url=""),
    }

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(gap, f"No {gap}") for gap in self.GAPS]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if not (gap := self.value()):
            return queryset
        if gap not in self.GAPS:
            raise IncorrectLookupParameters
        return queryset.filter(self.GAPS[gap])
