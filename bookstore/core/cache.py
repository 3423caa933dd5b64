"""The cache in production."""

from collections.abc import Callable
from typing import Any

from django.core.cache import caches
from django.core.cache.backends.base import BaseCache

from bookstore.core.redis import ask_redis


def _with_fallback(method: str) -> Callable[..., Any]:
    def call(self: BaseCache, *args: Any, **kwargs: Any) -> Any:
        return ask_redis(
            lambda _: getattr(caches["redis"], method)(*args, **kwargs),
            otherwise=lambda: getattr(caches["host"], method)(*args, **kwargs),
        )

    return call


class RedisOrHostCache(BaseCache):
    """Redis while it answers, and otherwise this host's disk, so that rate limits still hold."""

    def __init__(self, location: str, params: dict[str, Any]) -> None:
        super().__init__(params)

    add = _with_fallback("add")
    get = _with_fallback("get")
    set = _with_fallback("set")
    incr = _with_fallback("incr")
    touch = _with_fallback("touch")
    delete = _with_fallback("delete")
