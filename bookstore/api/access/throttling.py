from time import time

from django.conf import settings
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from bookstore.api.access.authentication import caller_of
from bookstore.api.access.callers import Kind
from bookstore.core.counters import count_call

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
        minute, self.second = divmod(int(time()), 60)
        calls = count_call(caller.name, minute)
        return calls <= settings.API_CALLS_PER_MINUTE[_ALLOWANCES[caller.kind]]

    def wait(self) -> float:
        return 60 - self.second
