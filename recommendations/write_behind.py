"""Counts that gather in memory for a timer to write, so that no page waits for them.

A process that is killed loses its last few seconds of them.
"""

import atexit
import logging
import threading
from collections import Counter
from collections.abc import Callable
from typing import Generic, TypeVar

from django.conf import settings
from django.db import DatabaseError, connection, transaction

logger = logging.getLogger(__name__)

Key = TypeVar("Key")


class WriteBehind(Generic[Key]):
    def __init__(self, write: Callable[[Counter[Key]], None]) -> None:
        self._write = write
        self._lock = threading.Lock()
        self._counts: Counter[Key] = Counter()
        if settings.ENGAGEMENT_FLUSH_SECONDS:
            atexit.register(self._flush_in_background)

    def add(self, key: Key) -> None:
        with self._lock:
            if not self._counts and settings.ENGAGEMENT_FLUSH_SECONDS:
                timer = threading.Timer(
                    settings.ENGAGEMENT_FLUSH_SECONDS, self._flush_in_background
                )
                timer.daemon = True
                timer.start()
            self._counts[key] += 1

    def flush(self) -> None:
        """Writes this process's counts now."""
        with self._lock:
            counts, self._counts = self._counts, Counter()
        if counts:
            with transaction.atomic():
                self._write(counts)

    def _flush_in_background(self) -> None:
        try:
            self.flush()
        except DatabaseError:
            logger.warning("Shelf counts were dropped, because the database did not take them")
        finally:
            connection.close()
