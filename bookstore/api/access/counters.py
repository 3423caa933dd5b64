"""Counts of calls in the current minute, which all web processes share.

Django's cache will not do: its file backend cannot add atomically, and lists its folder to write.
"""

import logging
import sqlite3
import threading
import time
from pathlib import Path

logger = logging.getLogger(__name__)


class FileCounter:
    """Shared by the processes of one host, in a SQLite file that is never worth flushing."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._thread = threading.local()
        self._pruned_minute = 0

    def add(self, name: str, minute: int) -> int:
        """Counts one call and returns the total. If it cannot count, the call goes through."""
        try:
            database = getattr(self._thread, "database", None) or self._connect()
            if minute != self._pruned_minute:
                self._pruned_minute = minute
                database.execute("DELETE FROM calls WHERE minute < ?", [minute - 1])
            return database.execute(
                "INSERT INTO calls VALUES (?, ?, 1) "
                "ON CONFLICT (minute, name) DO UPDATE SET total = total + 1 RETURNING total",
                [minute, name],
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


class RedisCounter:
    """Shared by every host. While Redis is away, each host counts for itself."""

    TIMEOUT_SECONDS = 0.25
    RETRY_SECONDS = 30

    def __init__(self, url: str, fallback: FileCounter) -> None:
        from redis import Redis, RedisError  # Slow to import, and embedded shops do without.

        self._redis = Redis.from_url(
            url, socket_timeout=self.TIMEOUT_SECONDS, socket_connect_timeout=self.TIMEOUT_SECONDS
        )
        self._failure = RedisError
        self._fallback = fallback
        self._skip_until = 0.0

    def add(self, name: str, minute: int) -> int:
        if time.monotonic() >= self._skip_until:
            key = f"grundy:api-calls:{minute}:{name}"
            try:
                commands = self._redis.pipeline(transaction=False)
                return commands.incr(key).expire(key, 120).execute()[0]
            except self._failure as error:
                self._skip_until = time.monotonic() + self.RETRY_SECONDS
                logger.warning("Counting API calls on this host, as Redis failed: %s", error)
        return self._fallback.add(name, minute)
