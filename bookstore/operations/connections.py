"""A web process's connections to the database, and a watchdog over a PostgreSQL server.

Granian ends idle threads and starts new ones, and Django leaves an ended thread's connection open
until a full garbage collection. So PostgreSQL's are pooled, and SQLite's close at the next opening.
Workers and commands use no pool: they close their own connections, and some of them fork.

The watchdog frees requests from a server that is connected but does not answer. The server's own
timeouts are frozen with it, and a limit on every query would cut long work short. So one spare
session keeps asking a question that no load or lock can hold up.
"""

import os
import socket
import threading
import time
from collections import deque
from contextlib import suppress
from typing import Any
from weakref import WeakSet, finalize

from django.conf import settings
from django.db import OperationalError, connections
from django.db.backends.signals import connection_created
from django.http import HttpRequest, HttpResponse

from bookstore.core.http import View

SECONDS_OF_PATIENCE = 10
BACKGROUND_THREADS = 2  # For mail and for shelf counts.


_this_thread = threading.local()
_left_open: deque[Any] = deque()


def manage_connections() -> None:
    """Call this before the process's first query."""
    database = connections["default"]
    if database.vendor == "postgresql":
        _use_pool(database)
    else:
        connection_created.connect(_close_those_of_ended_threads)


def _close_those_of_ended_threads(connection: Any, **_: Any) -> None:
    """Never in the ending thread: closing re-enters Python as it leaves, which crashes 3.11."""
    with suppress(IndexError):
        while True:
            _left_open.pop().close()
    _this_thread.marker = marker = threading.Event()  # Any object that only this thread holds.
    finalize(marker, _left_open.append, connection.connection).atexit = False


def _use_pool(database: Any) -> None:
    options = database.settings_dict["OPTIONS"]
    database.settings_dict["CONN_MAX_AGE"] = 0
    options["pool"] = {
        "connection_class": watchdog.start(database.get_connection_params()),
        "min_size": settings.WEB_THREADS,
        "max_size": settings.WEB_THREADS + BACKGROUND_THREADS,
        "timeout": float(options["connect_timeout"]),
        # The next request tries again, which is sooner than an ever longer back-off would.
        "reconnect_timeout": 1,
    }
    # A child would otherwise talk on its parent's sockets.
    os.register_at_fork(before=database.close_pool)


class Watchdog:
    def __init__(self) -> None:
        # Counted, not read from a clock, in case it is this process that was paused.
        self._silent_seconds = 0
        self._refused = False
        self._sessions: WeakSet[Any] = WeakSet()
        self._sessions_lock = threading.Lock()

    def start(self, parameters: dict[str, Any]) -> type:
        """Returns the class of the connections that it watches."""
        import psycopg  # Embedded shops do without.

        sessions, lock = self._sessions, self._sessions_lock

        class WatchedConnection(psycopg.Connection[Any]):
            def __init__(self, *args: Any, **kwargs: Any) -> None:
                super().__init__(*args, **kwargs)
                with lock:
                    sessions.add(self)

        self._connect = lambda: WatchedConnection.connect(**parameters, autocommit=True)
        for work in (self._keep_asking, self._keep_counting):
            threading.Thread(target=work, name="database watchdog", daemon=True).start()
        return WatchedConnection

    def refuse_if_away(self) -> None:
        """Or requests would queue up behind threads that each wait for the pool."""
        if self._silent_seconds >= SECONDS_OF_PATIENCE:
            raise OperationalError("it does not answer")
        if self._refused and not _pool().get_stats()["pool_available"]:
            with connections["default"].wrap_database_errors:
                self._connect().close()

    def _keep_asking(self) -> None:
        from psycopg.errors import ConnectionTimeout

        while True:
            try:
                session = self._connect()
            except Exception as error:  # Of any kind: if this thread ended, all would seem silent.
                # A refusal is an answer: the server may only have no connection to spare.
                self._refused = not isinstance(error, ConnectionTimeout)
                if self._refused:
                    self._silent_seconds = 0
                time.sleep(1)
                continue
            self._refused = False
            with suppress(Exception), session:
                while session.execute("SELECT 1"):
                    self._silent_seconds = 0
                    time.sleep(1)
            with suppress(Exception):
                _pool().drain()  # The others are broken too, and it waits after finding each.

    def _keep_counting(self) -> None:
        while True:
            time.sleep(1)
            self._silent_seconds += 1
            if self._silent_seconds % SECONDS_OF_PATIENCE == 0:
                with self._sessions_lock:
                    for session in self._sessions:
                        _cut_off(session)


def _pool() -> Any:
    return connections["default"].pool  # type: ignore[attr-defined]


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
        watchdog.refuse_if_away()
        return get_response(request)

    return middleware
