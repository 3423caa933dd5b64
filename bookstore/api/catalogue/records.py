"""A book and one edition of it, as a client gives them. The upsert checks the values' sense."""

from typing import Any

from rest_framework import serializers
from rest_framework.exceptions import ValidationError

from bookstore.api.protocol.inputs import Input, Many, Text, Whole
from bookstore.api.protocol.json import JSON
from bookstore.catalog.audiences import Audience

_OPTIONAL: dict[str, Any] = {"required": False, "allow_null": True}


def _text(length: int = 100, **options: Any) -> Text:
    return Text(length, allow_blank=True, **_OPTIONAL, **options)


class BookValues(Input):
    goodreads_id = _text()
    title = _text(500, help_text="A new book needs one.")
    authors = Many(Text(255), 200, **_OPTIONAL)
    genres = Many(Text(255), 200, help_text="Names, slugs or BISAC subjects.", **_OPTIONAL)
    keywords = Many(Text(), 200, **_OPTIONAL)
    description = _text(100_000, help_text="Text or HTML, which is sanitised.")
    series = _text(255)
    volume = serializers.FloatField(min_value=0, **_OPTIONAL)
    last_volume = serializers.FloatField(min_value=0, help_text="Of a box set.", **_OPTIONAL)
    year = Whole(-9999, 9999, **_OPTIONAL)
    language = _text(35)
    audience = serializers.ChoiceField(Audience.values, allow_blank=True, **_OPTIONAL)
    cover_url = _text(500)
    hidden = serializers.BooleanField(**_OPTIONAL)
    isbn = _text(help_text="This and the fields after it are about one edition.")
    sku = _text()
    format = _text()
    publisher = _text(255)
    pages = Whole(1, 10**6, **_OPTIONAL)
    price = serializers.DecimalField(max_digits=11, decimal_places=2, **_OPTIONAL)
    quantity = Whole(0, 10**9, **_OPTIONAL)
    published_on = serializers.DateField(**_OPTIONAL)
    received_on = serializers.DateField(**_OPTIONAL)
    product_url = _text(500, help_text="Its page on your own site, which Buy links prefer.")


class BookRow(BookValues):
    """Whatever is absent, null or empty stays as it is stored."""

    book_id = _text(help_text="Your own id. Without one, the book is matched as in an import.")

    def validate(self, attrs: JSON) -> JSON:
        return {name: value for name, value in attrs.items() if value is not None}


class BookChange(BookValues):
    def validate(self, attrs: JSON) -> JSON:
        # In a PATCH these would mean "clear it", and to ignore that would be a wrong answer.
        if emptied := [name for name, value in attrs.items() if value in (None, "", [])]:
            message = "A value can be replaced here, but emptied only in the admin."
            raise ValidationError(dict.fromkeys(emptied, message))
        return attrs
