"""Frees a web process's requests from a PostgreSQL that is connected but does not answer.

The server's own timeouts are frozen with it, and a limit on every query would cut long work
short. So one spare session keeps asking a question that no load or lock can hold up.
"""

import os
import socket
import threading
import time
from contextlib import suppress
from typing import Any
from weakref import WeakSet

from django.db import OperationalError, connection
from django.db.backends.signals import connection_created
from django.http import HttpRequest, HttpResponse

from bookstore.core.http import View
from bookstore.core.sql import fetch_all

SECONDS_OF_PATIENCE = 10


class Watchdog:
    def __init__(self) -> None:
        # Counted, not read from a clock, in case it is this process that was paused.
        self._silent_seconds = 0
        self._sessions: WeakSet[Any] = WeakSet()
        self._sessions_lock = threading.Lock()

    def start(self) -> None:
        if connection.vendor == "postgresql":
            connection_created.connect(self._remember)
            for work in (self._keep_asking, self._keep_counting):
                threading.Thread(target=work, name="database watchdog", daemon=True).start()

    def refuse_if_frozen(self) -> None:
        """Or requests would queue up behind threads that each wait to connect."""
        if self._silent_seconds >= SECONDS_OF_PATIENCE:
            raise OperationalError("it does not answer")

    def _remember(self, connection: Any, **_: Any) -> None:
        with self._sessions_lock:
            self._sessions.add(connection.connection)

    def _keep_asking(self) -> None:
        while True:
            if _server_answers():
                self._silent_seconds = 0
            time.sleep(1)

    def _keep_counting(self) -> None:
        while True:
            time.sleep(1)
            self._silent_seconds += 1
            if self._silent_seconds % SECONDS_OF_PATIENCE == 0:
                with self._sessions_lock:
                    for session in self._sessions:
                        _cut_off(session)


def _server_answers() -> bool:
    """A refusal to connect is an answer: the server may only have no connection to spare."""
    from psycopg.errors import ConnectionTimeout  # Embedded shops do without.

    try:
        connection.ensure_connection()
    except Exception as error:  # Of any kind: if this thread ended, all would seem silent.
        return not isinstance(error.__cause__, ConnectionTimeout)
    try:
        return bool(fetch_all("SELECT 1"))
    except Exception:
        connection.close()
        return False


def _cut_off(session: Any) -> None:
    """Its query fails as if the server had gone. Only its own thread may close the socket."""
    with (
        suppress(OSError, session.Error),
        socket.socket(fileno=os.dup(session.fileno())) as line,
    ):
        line.shutdown(socket.SHUT_RDWR)


watchdog = Watchdog()


def watchdog_middleware(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        watchdog.refuse_if_frozen()
        return get_response(request)

    return middleware
