"""Counts that all web processes share, and that are soon forgotten.

Django's cache will not do: its file backend cannot add atomically, and lists its folder to write.
"""

import logging
import sqlite3
import threading
from functools import cache
from pathlib import Path
from time import time
from typing import TYPE_CHECKING

from django.conf import settings

from bookstore.core.redis import ask_redis

if TYPE_CHECKING:
    from redis import Redis

MINUTES_A_DAY = 24 * 60

logger = logging.getLogger(__name__)


class FileCounter:
    """Shared by the processes of one host, in a SQLite file that is never worth flushing."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._thread = threading.local()
        self._pruned_minute = 0

    def add(self, name: str, minute: int, last_minute: int) -> int:
        """Counts one call and returns the total. If it cannot count, the call goes through."""
        try:
            database = getattr(self._thread, "database", None) or self._connect()
            if minute != self._pruned_minute:
                self._pruned_minute = minute
                database.execute("DELETE FROM calls WHERE minute < ?", [minute - 1])
            return database.execute(
                "INSERT INTO calls VALUES (?, ?, 1) "
                "ON CONFLICT (minute, name) DO UPDATE SET total = total + 1 RETURNING total",
                [last_minute, name],
            ).fetchall()[0][0]
        except sqlite3.Error as error:
            logger.warning("An API call could not be counted in %s: %s", self._path, error)
            return 0

    def _connect(self) -> sqlite3.Connection:
        database = sqlite3.connect(self._path, timeout=2, isolation_level=None)
        database.executescript(
            "PRAGMA synchronous=OFF; PRAGMA journal_mode=WAL; CREATE TABLE IF NOT EXISTS "
            "calls (minute, name, total, PRIMARY KEY (minute, name)) WITHOUT ROWID"
        )
        self._thread.database = database
        return database


def first_today(name: str) -> bool:
    """Whether this is the first call by that name in the UTC day."""
    return count_call(name, int(time()) // 60, period=MINUTES_A_DAY) <= 1


def count_call(name: str, minute: int, period: int = 1) -> int:
    """The calls so far in the `period` of minutes that `minute` falls in.

    Redis counts for every host. Without it, or while it is away, each counts for itself.
    """
    last_minute = minute - minute % period + period - 1

    def on_this_host() -> int:
        return _file_counter(settings.API_CALLS_FILE).add(name, minute, last_minute)

    def in_redis(redis: "Redis") -> int:
        key = f"grundy:api-calls:{last_minute}:{name}"
        commands = redis.pipeline(transaction=False)
        commands.incr(key)
        commands.expire(key, (last_minute - minute + 2) * 60)
        return commands.execute()[0]

    return ask_redis(in_redis, otherwise=on_this_host) if settings.REDIS_URL else on_this_host()


_file_counter = cache(FileCounter)
