"""JSON in and out. orjson refuses NaN and half a surrogate pair."""

from codecs import BOM_UTF8
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import IO, Any

import orjson
from rest_framework.exceptions import APIException, ParseError
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import BaseParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

JSON = dict[str, Any]

DEEPEST = 8
# Names count too. Parsed, a body of tiny values is thirty times its own size.
MOST_VALUES = 750_000


class TooLarge(APIException):
    status_code = 413
    default_code = "too_large"


class JsonParser(BaseParser):
    media_type = "application/json"

    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        assert parser_context
        limit = parser_context["view"].largest_body
        # The declared length is enough to refuse a body before any of it has been read.
        declared = int(parser_context["request"].META.get("CONTENT_LENGTH") or 0)
        if declared > limit or len(body := stream.read(limit + 1)) > limit:
            raise TooLarge(f"The body of this call can be {limit:,} bytes at most.")
        if sum(map(body.count, (b",", b":", b"[", b"{"))) > MOST_VALUES:
            raise TooLarge("The body holds too many values. Send fewer rows in each call.")
        try:
            data = orjson.loads(body.removeprefix(BOM_UTF8))
        except orjson.JSONDecodeError as error:
            raise ParseError(f"The body is not valid JSON: {error}.") from error
        _refuse_deep_nesting(data)
        return data


def _refuse_deep_nesting(data: Any) -> None:
    """DRF's fields call `str` on what they are given, which would overflow the stack."""
    level = [data]
    for _ in range(DEEPEST):
        inner = (
            item.values() if type(item) is dict else item
            for item in level
            if type(item) in (dict, list)
        )
        level = list(chain.from_iterable(inner))
    if level:
        raise ParseError(f"The body is nested more than {DEEPEST} deep.")


class JsonRenderer(BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(self, data: Any, *args: Any, **kwargs: Any) -> bytes:
        return b"" if data is None else orjson.dumps(data, option=orjson.OPT_UTC_Z)


class AlwaysJson(DefaultContentNegotiation):
    """There is one format, so the Accept header is not worth parsing."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        return next(iter(renderers)), JsonRenderer.media_type
