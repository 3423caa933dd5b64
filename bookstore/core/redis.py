"""Redis as something that may be away. One failure makes a process do without it for a while."""

import logging
import time
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

from django.conf import settings

if TYPE_CHECKING:
    from redis import Redis

logger = logging.getLogger(__name__)

Answer = TypeVar("Answer")

SECONDS_WITHOUT = 10
_next_try = 0.0


def ask_redis(question: Callable[["Redis"], Any], *, otherwise: Callable[[], Answer]) -> Answer:
    from redis import RedisError  # Slow to import, and embedded shops do without.

    global _next_try
    if time.monotonic() >= _next_try:
        try:
            return question(_client(settings.REDIS_URL))
        except RedisError as error:
            _next_try = time.monotonic() + SECONDS_WITHOUT
            logger.warning("Doing without Redis for a while: %s", error)
    return otherwise()


@cache
def _client(url: str) -> "Redis":
    from redis import Redis

    return Redis.from_url(url, **settings.REDIS_TIMEOUTS)
