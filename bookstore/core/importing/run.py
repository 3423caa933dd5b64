"""The circumstances of one run of an import."""

import gc
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from django.db import connection

from bookstore.core.bulk import writing
from bookstore.core.jobs import Progress

LONGEST_TURN_SECONDS = 1.5
# SQLite keeps no queue: a waiting writer looks for a gap every tenth of a second.
GAP_SECONDS = 0.11


@contextmanager
def rarely_collecting() -> Iterator[None]:
    """An import makes millions of objects and no cycles, so looking for cycles is time lost."""
    before = gc.get_threshold()
    gc.set_threshold(500_000)
    try:
        yield
    finally:
        gc.set_threshold(*before)


@dataclass(kw_only=True)
class ImportRun:
    dry_run: bool = False
    progress: Progress = lambda stage, done: None
    # What an earlier run that was killed had saved. Without it, a run repeats its work harmlessly.
    checkpoint: dict[str, Any] = field(default_factory=dict)
    save_checkpoint: Callable[[dict[str, Any]], None] = lambda checkpoint: None
    original_digest: int | None = None  # Of the file that this one is a concealed copy of.
    turn_seconds: float = LONGEST_TURN_SECONDS
    _turn_began: float | None = None

    @contextmanager
    def batch(self) -> Iterator[None]:
        """One short transaction. Between batches, readers get their own writes in."""
        if self._turn_began is None:
            self._turn_began = time.monotonic()
        elif time.monotonic() - self._turn_began > self.turn_seconds:
            if connection.vendor == "sqlite" and not self.dry_run:
                time.sleep(GAP_SECONDS)
            self._turn_began = time.monotonic()
        with writing(unless=self.dry_run):
            yield
