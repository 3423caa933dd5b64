"""Paging. A cursor is signed, so it holds only what an earlier page of the same list put there."""

from typing import Any
from urllib.parse import quote, urlencode

from django.conf import settings
from django.core import signing
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from rest_framework import serializers
from rest_framework.exceptions import ValidationError

from bookstore.api.protocol.endpoints import Endpoint
from bookstore.api.protocol.inputs import Input, Text, Whole


class CursorQuery(Input):
    cursor = Text(4000, required=False, help_text="Comes in the address of the next page.")


class PageQuery(CursorQuery):
    limit = Whole(1, 100, default=20)


class Page(serializers.Serializer):
    next = serializers.CharField(
        allow_null=True, help_text="The address of the next page; null on the last."
    )


def page_of(item: type[serializers.Serializer]) -> type[Page]:
    return type(f"{item.__name__}Page", (Page,), {"results": item(many=True)})


def site_address(request: HttpRequest) -> str:
    return settings.PUBLIC_URL or f"{request.scheme}://{request.get_host()}"


def position(view: Endpoint, default: Any = None) -> Any:
    """What `next_address` was given on the page before."""
    if "cursor" not in view.query:
        return default
    try:
        return _signer(view, view.request.path).unsign_object(view.query["cursor"])
    except signing.BadSignature:
        message = "This cursor is not from this list. Follow `next` as it is given."
        raise ValidationError({"cursor": message}) from None


def next_address(view: Endpoint, reached: Any, path: str = "", *, without: str = "") -> str:
    """This request again, or its query on another `path`, from the place reached."""
    path = path or view.request.path
    query = {name: values for name, values in view.request.query_params.lists() if name != without}
    query["cursor"] = [_signer(view, path).sign_object(reached, compress=True)]
    return f"{site_address(view.request)}{quote(path)}?{urlencode(query, doseq=True)}"


def rows_after_cursor(
    view: Endpoint, rows: QuerySet[Any, Any], *order: str
) -> tuple[list[Any], str | None]:
    """A page of named rows, and the address of the next.

    The columns of `order` are in the rows, are never null, and together tell rows apart. So a
    row that is added or removed between pages makes no other row repeat or go missing.
    """
    columns = [name.lstrip("-") for name in order]
    if (last := position(view)) is not None:
        beyond = Q()
        for index, name in enumerate(order):
            past = {f"{columns[index]}__{'lt' if name.startswith('-') else 'gt'}": last[index]}
            beyond |= Q(**dict(zip(columns[:index], last, strict=False)), **past)
        rows = rows.filter(beyond)
    limit = view.query["limit"]
    found = list(rows.order_by(*order)[: limit + 1])
    if len(found) <= limit:
        return found, None
    return found[:limit], next_address(view, [getattr(found[limit - 1], name) for name in columns])


def _signer(view: Endpoint, path: str) -> signing.Signer:
    # A place in one order means nothing in another.
    order = f"{view.query.get('sort')}:{'q' in view.query}"
    return signing.Signer(salt=f"api.cursor:{order}:{path}")
