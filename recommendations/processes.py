"""Work spread over the cores, for a management command. A Celery task may not start processes."""

import os
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import TypeVar

import django
from django.db import connections

from bookstore.core.errors import Refusal
from bookstore.core.processes import CONTEXT, when_parent_ends
from recommendations.engine.blocks import usable_cores

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_PROCESSES = 8  # Each takes a connection to the database.
FEWEST_ITEMS_EACH = 2


def on_every_core(work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """Like `map`. The other processes see only what has been committed."""
    count = min(usable_cores(), MOST_PROCESSES, len(items) // FEWEST_ITEMS_EACH)
    if count < 2:
        yield from map(work, items)
        return
    connections.close_all()  # Forks must not share one.
    pool = ProcessPoolExecutor(count, CONTEXT, _begin)
    try:
        yield from pool.map(work, items)
    except BrokenExecutor as error:
        raise Refusal("One of the processes was stopped, perhaps for lack of memory.") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _begin() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The command itself answers Ctrl-C.
    when_parent_ends(lambda: os._exit(1))  # Or it would wait for work for ever.
    django.setup()
