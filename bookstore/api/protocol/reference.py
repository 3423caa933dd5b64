"""The OpenAPI document, and the page that shows it."""

from functools import cache

import orjson
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import conditional_page, require_safe


@csrf_exempt
@require_safe
@conditional_page
def schema(request: HttpRequest) -> HttpResponse:
    return HttpResponse(_document(), content_type="application/json")


@csrf_exempt
@require_safe
def docs(request: HttpRequest) -> HttpResponse:
    return render(request, "api/docs.html")


@cache
def _document() -> bytes:
    """Made once, as anyone may ask for it and it is slow to make."""
    from drf_spectacular.generators import SchemaGenerator

    return orjson.dumps(SchemaGenerator().get_schema(public=True), default=str)
