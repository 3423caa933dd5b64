"""Log lines that say what went wrong, and not to whom."""

import copy
import logging
import re

from django.core.exceptions import DisallowedHost, SuspiciousOperation
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest
from django.urls import Resolver404, resolve

# PostgreSQL quotes the row that it refused.
_QUOTED_ROW = re.compile(r"^(DETAIL|CONTEXT):  .*\n?", re.MULTILINE)


class DiscreetFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        record = copy.copy(record)
        request = getattr(record, "request", None)
        if isinstance(request, HttpRequest) and isinstance(record.args, tuple):
            # A path can hold a password-reset key or a customer's number.
            paths = (request.path, request.path.encode("unicode_escape").decode())
            record.args = tuple(_route(request) if arg in paths else arg for arg in record.args)
        message, error = record.getMessage(), record.exc_info and record.exc_info[1]
        if isinstance(error, DisallowedHost):
            message = f"{message.partition(' You may')[0]} It is not that of GRUNDY_PUBLIC_URL."
        elif isinstance(error, OperationalError | InterfaceError):
            message += f" (the database: {' '.join(str(error).splitlines()[:1])})"
        # These are no fault in the code, and they come with every request while they last.
        if isinstance(error, SuspiciousOperation | OperationalError | InterfaceError):
            record.exc_info = record.exc_text = None
        record.msg, record.args = message, ()
        return _QUOTED_ROW.sub("", super().format(record))


def _route(request: HttpRequest) -> str:
    try:
        return f"/{resolve(request.path_info).route}"
    except Resolver404:
        return "an unknown page"
