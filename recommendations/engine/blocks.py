"""Work cut into numbered blocks, which any thread may compute, on this machine or another.

A block's result depends only on its batch's arrays and its number, so who computes it, and how
many times, changes nothing. That is why a crew never waits for another machine: with no
unclaimed block left, it computes those that were claimed elsewhere and have not come back.
"""

import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from functools import partial
from typing import Any, Self, TypeAlias, TypeVar

from .tables import Arrays

Result = TypeVar("Result")
Work: TypeAlias = Callable[[Arrays, int], Result]
Pending: TypeAlias = Callable[[], Result]
"""Work that has been started. Call it, once, to join in and get the result."""

SHAREABLE: dict[str, Work[Arrays]] = {}


def shareable(work: Work[Arrays]) -> Work[Arrays]:
    """Lets other machines run this function's blocks. They know it by its name.

    Such a block should be short, and must start no blocks itself.
    """
    SHAREABLE[work.__name__] = work
    return work


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):  # macOS has none.
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Batch:
    """The blocks `work(given, 0)` to `work(given, count - 1)`."""

    def __init__(self, work: Work[Any], given: Arrays, count: int) -> None:
        self.work, self.given, self.count = work, given, count
        self.claim: Callable[[], int | None] = partial(next, iter(range(count)), None)
        self.not_begun = set(range(count))  # By this crew.
        self.results: dict[int, Any] = {}
        self.error: BaseException | None = None
        self.is_awaited = False
        self.is_shareable = work in SHAREABLE.values()

    @property
    def is_over(self) -> bool:
        return self.error is not None or len(self.results) == self.count

    def claims(self) -> Iterator[int]:
        return (number for number in iter(self.claim, None) if number in self.not_begun)


_current: ContextVar["Crew | None"] = ContextVar("crew", default=None)


class Crew:
    """The threads that compute the blocks started inside `with Crew():`, the caller among them.

    Threads, since a Celery task may not start processes and NumPy releases the GIL.
    """

    def __init__(self, threads: int = 0) -> None:
        self.size = threads or usable_cores()
        self._threads: set[threading.Thread] = set()
        self._batches: list[Batch] = []
        self._changed = threading.Condition()
        self._has_left = False  # The caller has, perhaps with an error.

    def __enter__(self) -> Self:
        self._outer = _current.set(self)
        return self

    def __exit__(self, *error: object) -> None:
        _current.reset(self._outer)
        with self._changed:
            self._has_left = True
            self._changed.notify_all()
            threads = list(self._threads)
        for thread in threads:
            thread.join()

    def open_batches(self) -> list[Batch]:
        """Newest first, which is the order of work: older ones fill the gaps between them."""
        with self._changed:
            return self._batches[::-1]

    def start(self, batch: Batch) -> None:
        with self._changed:
            self._batches.append(batch)
            self._wake()

    def finish(self, batch: Batch) -> list[Any]:
        with self._changed:
            batch.is_awaited = True
            self._wake()
            while not batch.is_over:
                if self._has_left:
                    raise CancelledError
                if not self._compute_a_block(batch):
                    self._changed.wait()  # Only ever for this crew's own threads.
        if batch.error:
            raise batch.error
        results, batch.results = batch.results, {}
        return [results[number] for number in range(batch.count)]

    def hand_over(
        self, batch: Batch, offer: Callable[[list[int]], None], claim: Callable[[], int | None]
    ) -> None:
        """Gives `offer` the unclaimed blocks. From now on this crew asks `claim` for one."""
        with self._changed:
            offer(list(batch.claims()))
            batch.claim = claim

    def deliver(self, batch: Batch, number: int, result: Any) -> bool:
        """The first result for a block stands. False if this was not it."""
        with self._changed:
            if batch not in self._batches or number in batch.results:
                return False
            batch.not_begun.discard(number)
            batch.results[number] = result
            self._close_if_over(batch)
            return True

    def _close_if_over(self, batch: Batch) -> None:
        if batch.is_over and batch in self._batches:
            self._batches.remove(batch)
            batch.given = {}
            self._changed.notify_all()

    def _wake(self) -> None:
        self._changed.notify_all()
        while len(self._threads) < self.size - 1:
            thread = threading.Thread(target=self._compute_while_there_are_blocks, daemon=True)
            self._threads.add(thread)
            thread.start()

    def _compute_while_there_are_blocks(self) -> None:
        _current.set(self)
        with self._changed:
            while not self._has_left and self._compute_a_block():
                pass
            self._threads.remove(threading.current_thread())

    def _next_block(self, own: Batch | None) -> tuple[Batch, int] | None:
        # A thread that has a batch to get back to takes on only blocks that start no others.
        batches = [b for b in self.open_batches() if own in (None, b) or b.is_shareable]
        for batch in sorted(batches, key=lambda batch: not batch.is_awaited):
            for number in batch.claims():
                return batch, number
        return next(((b, min(b.not_begun)) for b in batches if b.is_awaited and b.not_begun), None)

    def _compute_a_block(self, own: Batch | None = None) -> bool:
        """Call it with the lock, which it lets go meanwhile. False if there was no block."""
        if (block := self._next_block(own)) is None:
            return False
        batch, number = block
        batch.not_begun.remove(number)
        given = batch.given
        self._changed.release()
        try:
            self.deliver(batch, number, batch.work(given, number))
        except Exception as error:
            batch.error = error
        finally:
            self._changed.acquire()
        self._close_if_over(batch)
        return True


def start(work: Work[Result], given: Arrays, count: int) -> Pending[list[Result]]:
    """Each block's result, in order. Outside any crew, the batch gets one of its own."""
    if count < 2:
        results = [work(given, number) for number in range(count)]
        return lambda: results
    crew, batch = _current.get() or Crew(), Batch(work, given, count)
    crew.start(batch)
    return partial(crew.finish, batch)


@contextmanager
def a_crew() -> Iterator[None]:
    """The caller's crew if there is one, or else one with a thread for each core."""
    with nullcontext() if _current.get() else Crew():
        yield
