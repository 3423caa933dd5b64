"""Serializers and fields for input. They refuse what DRF's own would ignore, guess or trip on."""

import difflib
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from functools import cache
from typing import Any

from django.http import QueryDict
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.exceptions import ValidationError

from bookstore.api.protocol.json import JSON
from bookstore.core.clock import is_future
from bookstore.readers.models import HALF_STARS

ID_LENGTH = 100


class Input(serializers.Serializer):
    # A misspelt name is an error, since ignoring it would give a wrong answer in silence.
    # This class has no docstring because the reference would print it on every input.
    default_error_messages = {"invalid": "Give a JSON object here."}

    @classmethod
    def read(cls, data: Any) -> JSON:
        return _shared(cls).run_validation(data)

    def to_internal_value(self, data: Any) -> JSON:
        if isinstance(data, QueryDict):
            data = self._from_query(data)
        if isinstance(data, Mapping):
            for name in data:
                if name not in self.fields:
                    message = f"There is no such name here.{suggestion(name, self.fields)}"
                    raise ValidationError({name[:ID_LENGTH]: message})
        return super().to_internal_value(data)

    def _from_query(self, query: QueryDict) -> JSON:
        """As a form, DRF would read an absent boolean as false and drop all but one value."""
        data: JSON = {}
        for name, values in query.lists():
            many = isinstance(self.fields.get(name), serializers.ListField)
            if len(values) > 1 and not many and name in self.fields:
                raise ValidationError({name: "Give this only once."})
            data[name] = values if many else values[0]
        return data


@cache
def _shared(serializer: type[Input]) -> Input:
    """Building a serializer costs more than running it, and running it changes nothing."""
    return serializer()


def suggestion(word: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(word[:ID_LENGTH], list(known), n=1)
    return f" Did you mean {close[0]!r}?" if close else ""


class Text(serializers.CharField):
    """A string. A whole number is taken as its digits, since many shops' ids are numbers."""

    def __init__(self, max_length: int = ID_LENGTH, **options: Any) -> None:
        super().__init__(max_length=max_length, **options)

    def to_internal_value(self, data: Any) -> str:
        # A float has already lost digits, as an ISBN does in a spreadsheet.
        if isinstance(data, float):
            self.fail("invalid")
        return super().to_internal_value(data)


class Whole(serializers.IntegerField):
    def __init__(self, min_value: int, max_value: int, **options: Any) -> None:
        super().__init__(min_value=min_value, max_value=max_value, **options)


class Choice(serializers.ChoiceField):
    def to_internal_value(self, data: Any) -> Any:
        if not isinstance(data, str) or data not in self.choices:
            raise ValidationError(f"Choose one of: {', '.join(map(str, self.choices))}.")
        return data


@extend_schema_field({"type": "number", "minimum": 0.5, "maximum": 5, "multipleOf": 0.5})
class Stars(serializers.Field):
    def to_internal_value(self, data: Any) -> float:
        if isinstance(data, bool) or data not in HALF_STARS:
            raise ValidationError("A rating is a number from 0.5 to 5, in halves.")
        return float(data)


class Moment(serializers.DateTimeField):
    """A time that has passed. Without an offset it is in the shop's time zone."""

    EARLIEST = datetime(1900, 1, 1, tzinfo=UTC)

    def to_internal_value(self, value: Any) -> datetime:
        moment = super().to_internal_value(value)
        if moment < self.EARLIEST or is_future(moment):
            raise ValidationError("Give a time between 1900 and now.")
        return moment


class Many(serializers.ListField):
    """A list that is refused for its length before any of it is checked."""

    def __init__(self, child: serializers.Field, max_length: int, **options: Any) -> None:
        super().__init__(child=child, max_length=max_length, **options)

    def to_internal_value(self, data: Any) -> list[Any]:
        if isinstance(data, list) and len(data) > (self.max_length or 0):
            self.fail("max_length", max_length=self.max_length)
        return super().to_internal_value(data)
