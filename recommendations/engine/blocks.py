"""Work cut into numbered blocks, and mapped over an executor.

A block's result depends only on its arrays and its number, so where it runs, and how many times,
changes nothing. Only the thread that entered `computing_on` hands work out. Blocks that start in a
pool's thread run in place: no task ever waits for another, so no pool can deadlock.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from functools import cache, partial
from typing import Any, TypeAlias, TypeVar

from threadpoolctl import threadpool_limits

from .tables import Arrays

Item = TypeVar("Item")
Result = TypeVar("Result")
Pending: TypeAlias = Callable[[], Result]
"""Work that has been started. Call it, once, to wait for the result."""
Block: TypeAlias = Callable[[Arrays, int], Arrays]
"""A function at the top of an engine module, so that another machine can import it."""


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):  # macOS has none.
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@cache
def keep_blas_to_one_thread(user: str) -> None:
    """For the rest of the process. Each user calls it once its own BLAS library is loaded.

    The engine's matrices are too small to repay BLAS's threads, which spin while they wait:
    on a busy machine they made a request ten times slower.
    """
    threadpool_limits(1, "blas")


class Threads:
    """Threads, since a Celery task may not start processes and NumPy releases the GIL."""

    def __init__(self, count: int = 0) -> None:
        count = count or usable_cores()
        self._pool = ThreadPoolExecutor(count, "blocks", _work_in_place) if count > 1 else None

    def start_here(self, work: Callable[[Any], Any], items: list[Any]) -> Pending[list[Any]]:
        if self._pool is None or len(items) < 2:
            results = [work(item) for item in items]
            return lambda: results
        return partial(list, self._pool.map(work, items))

    def start(self, block: Block, given: Arrays, count: int) -> Pending[list[Arrays]]:
        return self.start_here(partial(block, given), list(range(count)))

    def summary(self) -> dict[str, Any]:
        """What staff should know of the work so far."""
        return {}

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)


_IN_PLACE = Threads(1)
_executor: ContextVar[Threads] = ContextVar("executor", default=_IN_PLACE)


def _work_in_place() -> None:
    _executor.set(_IN_PLACE)  # Free-threaded Python gives a new thread its parent's context.


@contextmanager
def computing_on(executor: Threads) -> Iterator[None]:
    """Gives it the work that this thread starts, and closes it afterwards."""
    outer = _executor.set(executor)
    try:
        yield
    finally:
        _executor.reset(outer)
        executor.close()


@contextmanager
def every_core_by_default() -> Iterator[None]:
    with computing_on(Threads()) if _executor.get() is _IN_PLACE else nullcontext():
        yield


def start_blocks(block: Block, given: Arrays, count: int) -> Pending[list[Arrays]]:
    """`block(given, 0)` to `block(given, count - 1)`, perhaps on other machines."""
    return _executor.get().start(block, given, count)


def start_here(work: Callable[[Item], Result], items: Iterable[Item]) -> Pending[list[Result]]:
    """In this machine's threads only, so `work` may be any function."""
    return _executor.get().start_here(work, list(items))
