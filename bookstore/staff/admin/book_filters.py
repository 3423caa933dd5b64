from typing import Any

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.text import capfirst

from bookstore.catalog.audiences import Audience, AudienceSource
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


class ConditionFilter(admin.SimpleListFilter):
    CHOICES: dict[str, tuple[Any, Q]]  # By the value in the address: a label and a condition.

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(value, label) for value, (label, _) in self.CHOICES.items()]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if not (value := self.value()):
            return queryset
        if value not in self.CHOICES:
            raise IncorrectLookupParameters
        return queryset.filter(self.CHOICES[value][1])


class MissingFilter(ConditionFilter):
    title = "what is missing"
    parameter_name = "missing"
    CHOICES = {
        "author": ("No author", Q(byline="")),
        "genre": ("No genre", Q(main_genre=None)),
        "description": ("No description", Q(description="")),
        "cover": ("No cover", Q(cover="", cover_url="")),
    }


class AudienceFilter(ConditionFilter):
    title = parameter_name = "audience"
    CHOICES = {
        **{band: (label, Q(audience=band)) for band, label in Audience.choices},
        "erotica": ("Erotica", Q(erotica=True)),
        "perhaps": ("Perhaps children", Q(audience="", audience_source=AudienceSource.INFERRED)),
        "unknown": ("Unknown", Q(audience="")),
    }


class AudienceSourceFilter(ConditionFilter):
    title = "source of the audience"
    parameter_name = "source"
    CHOICES = {
        source: (capfirst(label), Q(audience_source=source) | Q(erotica_source=source))
        for source, label in AudienceSource.choices
    }
