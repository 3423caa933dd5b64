"""The catalogue's filters as API input, for the list of books and for every shelf."""

from functools import partial
from typing import Any

from django import forms
from rest_framework import serializers
from rest_framework.exceptions import ValidationError

from bookstore.api.catalogue.references import GenreSlug
from bookstore.api.protocol.inputs import Choice, Input, Many, Text, Whole
from bookstore.api.protocol.json import JSON
from bookstore.catalog.browse import languages
from bookstore.catalog.filters import INPUTS, Filters, GenresField
from bookstore.catalog.index.listing import language_key

MOST_GENRES = 50


class FilterInput(Input):
    # What it reads gains "filters". A docstring would be printed in the reference.

    def get_fields(self) -> dict[str, serializers.Field]:
        return super().get_fields() | {name: _like(field) for name, field in INPUTS.items()}

    def validate_language(self, language: str) -> str:
        if language_key(language).decode() not in languages():
            known = ", ".join(languages()) or "none yet"
            raise ValidationError(f"No book is in “{language}”. The shop's languages: {known}.")
        return language

    def validate(self, attrs: JSON) -> JSON:
        for first, last in (("year_from", "year_to"), ("pages_from", "pages_to")):
            if first in attrs and last in attrs and attrs[first] > attrs[last]:
                raise ValidationError({last: f"This is less than {first}."})
        return attrs | {"filters": Filters.of(attrs)}


def _like(field: Any) -> serializers.Field:
    options: dict[str, Any] = {"required": False, "help_text": field.help_text or None}
    is_a = partial(isinstance, field)
    if is_a(GenresField):
        return Many(GenreSlug(), MOST_GENRES, **options)
    if is_a(forms.DecimalField):
        digits = field.max_digits, field.decimal_places
        return serializers.DecimalField(*digits, min_value=field.min_value, **options)
    if is_a(forms.IntegerField):
        return Whole(field.min_value, field.max_value, **options)
    if is_a(forms.ChoiceField):
        return Choice(field.choices, **options)
    if is_a(forms.BooleanField):
        return serializers.BooleanField(**options)
    return Text(field.max_length, **options)
