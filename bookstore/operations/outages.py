"""Answers 503 while the database is away or the disk is full, wherever that was noticed."""

import sys
from typing import Any

from django.core.signals import got_request_exception
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from bookstore.core.disk import disk_state
from bookstore.core.http import View

_CAUSE = "grundy.outage"


def outage_middleware(get_response: View) -> View:
    # `process_exception` would miss the errors of other middleware, such as saving a session.
    got_request_exception.connect(_notice)

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if response.status_code == 500 and (cause := request.META.get(_CAUSE)):
            # In place: Django has logged this response, and would log a new one again.
            response.status_code = 503
            response.content = render_to_string("503.html", {"cause": cause})
            response["Content-Type"] = "text/html; charset=utf-8"
            response["Content-Length"] = len(response.content)
            response["Retry-After"], response["Cache-Control"] = "5", "no-store"
        return response

    return middleware


def _notice(request: HttpRequest | None = None, **_: Any) -> None:
    error = sys.exception()
    if request is None:
        return
    if isinstance(error, OSError | OperationalError) and disk_state() == "full":
        request.META[_CAUSE] = "disk"
    elif isinstance(error, OperationalError | InterfaceError):
        request.META[_CAUSE] = "database"
