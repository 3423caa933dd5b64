import time
from functools import cache
from pathlib import Path

from django.conf import settings
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from bookstore.api.access.authentication import caller_of
from bookstore.api.access.callers import Kind
from bookstore.api.access.counters import FileCounter, RedisCounter

_ALLOWANCES = {
    Kind.NOBODY: "anonymous",
    Kind.SESSION: "reader",
    Kind.TOKEN: "reader",
    Kind.KEY: "key",
}


class CallsPerMinute(BaseThrottle):
    """Gives each key, reader and anonymous address so many calls in each minute of the clock."""

    def allow_request(self, request: Request, view: object) -> bool:
        caller = caller_of(request)
        minute, self.second = divmod(int(time.time()), 60)
        calls = _counter(settings.REDIS_URL, settings.API_CALLS_FILE).add(caller.name, minute)
        return calls <= settings.API_CALLS_PER_MINUTE[_ALLOWANCES[caller.kind]]

    def wait(self) -> float:
        return 60 - self.second


@cache
def _counter(redis_url: str, path: Path) -> FileCounter | RedisCounter:
    on_this_host = FileCounter(path)
    return RedisCounter(redis_url, on_this_host) if redis_url else on_this_host
