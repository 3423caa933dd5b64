"""Frees a web process's requests from a PostgreSQL that is connected but does not answer.

The server's own timeouts are frozen with it, and a limit on every query would cut long work
short. So a request that waits makes a thread ask whether the server still takes connections.
"""

import os
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

from django.core.exceptions import MiddlewareNotUsed
from django.db import OperationalError, connection, connections
from django.http import HttpRequest, HttpResponse

from bookstore.core.revisions import View

SECONDS_BETWEEN_LOOKS = 1
LOOKS_BEFORE_ASKING = 2
# For a server that takes connections but never finishes a query, as when its disk hangs.
LOOKS_BEFORE_GIVING_UP = 60


@dataclass(eq=False)
class _Request:
    database: Any  # Its thread's own connection, as Django wraps it.
    looks_spent_waiting: int = 0

    def look(self) -> None:
        link = self.database.connection
        waiting = link is None or link.info.transaction_status.name == "ACTIVE"
        self.looks_spent_waiting = self.looks_spent_waiting + 1 if waiting else 0

    def cut_off(self) -> None:
        """Its query fails as if the server had gone. Only its own thread may close the socket."""
        if (link := self.database.connection) is not None:
            with (
                suppress(OSError, self.database.Database.Error),
                socket.socket(fileno=os.dup(link.fileno())) as line,
            ):
                line.shutdown(socket.SHUT_RDWR)


class _Watchdog:
    def __init__(self) -> None:
        self.requests: set[_Request] = set()
        self.frozen = False
        threading.Thread(target=self._watch, name="database watchdog", daemon=True).start()

    def _watch(self) -> None:
        while True:
            time.sleep(SECONDS_BETWEEN_LOOKS)
            requests = self.requests.copy()
            for request in requests:
                request.look()
            if self.frozen or any(r.looks_spent_waiting >= LOOKS_BEFORE_ASKING for r in requests):
                self.frozen = _server_is_silent()
            for request in self.requests.copy():
                if self.frozen or request.looks_spent_waiting >= LOOKS_BEFORE_GIVING_UP:
                    request.cut_off()


def _server_is_silent() -> bool:
    """A refusal is an answer: the server may only have no connection to spare."""
    import psycopg  # Embedded shops do without.

    try:
        psycopg.connect(**connection.get_connection_params()).close()
    except (psycopg.Error, OSError) as error:
        return isinstance(error, psycopg.errors.ConnectionTimeout)
    return False


_watchdog = cache(_Watchdog)


@contextmanager
def watched() -> Iterator[None]:
    """Queries in this block raise OperationalError in place of waiting for ever."""
    if connection.vendor != "postgresql":
        yield
        return
    watchdog, request = _watchdog(), _Request(connections["default"])
    # At once, or requests would queue up behind threads that each wait to connect.
    if watchdog.frozen:
        raise OperationalError("it does not answer")
    watchdog.requests.add(request)
    try:
        yield
    finally:
        watchdog.requests.discard(request)


def watchdog_middleware(get_response: View) -> View:
    if connection.vendor != "postgresql":
        raise MiddlewareNotUsed
    _watchdog()

    def middleware(request: HttpRequest) -> HttpResponse:
        with watched():
            return get_response(request)

    return middleware
