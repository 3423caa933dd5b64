"""Answers 503 while the database is away, wherever in the request that was noticed."""

import sys
from typing import Any

from django.core.signals import got_request_exception
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from bookstore.core.http import View

_NOTICED = "grundy.database_away"


def database_outage_middleware(get_response: View) -> View:
    # `process_exception` would miss the errors of other middleware, such as saving a session.
    got_request_exception.connect(_notice)

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if response.status_code == 500 and _NOTICED in request.META:
            # In place: Django has logged this response, and would log a new one again.
            response.status_code, response.content = 503, render_to_string("503.html")
            response["Content-Type"] = "text/html; charset=utf-8"
            response["Content-Length"] = len(response.content)
            response["Retry-After"], response["Cache-Control"] = "5", "no-store"
        return response

    return middleware


def _notice(request: HttpRequest | None = None, **_: Any) -> None:
    if request is not None and isinstance(sys.exception(), OperationalError | InterfaceError):
        request.META[_NOTICED] = True
