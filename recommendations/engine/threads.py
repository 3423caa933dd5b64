"""The engine's use of cores."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import TypeVar

from threadpoolctl import threadpool_limits

from .blocks import start

Item = TypeVar("Item")
Result = TypeVar("Result")


@cache
def keep_blas_to_one_thread(user: str) -> None:
    """For the rest of the process. Each user calls it once its own BLAS library is loaded.

    The engine's matrices are too small to repay BLAS's threads, which spin while they wait:
    on a busy machine they made a request ten times slower.
    """
    threadpool_limits(1, "blas")


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """In this machine's threads only, so `work` may be any function."""
    listed = list(items)
    return start(lambda _, number: work(listed[number]), {}, len(listed))()
