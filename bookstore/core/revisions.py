"""Values that a process keeps for as long as the data behind them has not changed."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import TypeVar

from django.http import HttpRequest, HttpResponse

from bookstore.core.http import View
from bookstore.core.models import Revision

Value = TypeVar("Value")

_seen_in_block: ContextVar[dict[str, int] | None] = ContextVar("revisions", default=None)


@contextmanager
def revisions_read_once() -> Iterator[None]:
    """Lets one query tell a whole block whether anything that it has kept is out of date."""
    token = _seen_in_block.set({})
    try:
        yield
    finally:
        _seen_in_block.reset(token)


def read_once_middleware(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        with revisions_read_once():
            return get_response(request)

    return middleware


def current_revisions() -> dict[str, int]:
    seen = _seen_in_block.get()
    if seen is None:
        return Revision.current()
    if not seen:
        seen.update(Revision.current())
    return seen


def kept_until_changed(
    *topics: Revision.Topic,
) -> Callable[[Callable[[], Value]], Callable[[], Value]]:
    """Caches a function's result in this process until one of the topics changes."""

    def decorate(load: Callable[[], Value]) -> Callable[[], Value]:
        kept: list[tuple[list[int], Value]] = []
        loading = threading.Lock()

        @wraps(load)
        def get() -> Value:
            revisions = current_revisions()
            numbers = [revisions[topic] for topic in topics]
            with loading:
                if not kept or kept[0][0] != numbers:
                    kept[:] = [(numbers, load())]
                return kept[0][1]

        return get

    return decorate
