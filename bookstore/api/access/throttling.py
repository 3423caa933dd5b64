from time import time
from typing import Any

from django.conf import settings
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from bookstore.api.access.authentication import caller_of
from bookstore.api.access.callers import CallerKind
from bookstore.core.counters import count_call

_ALLOWANCES = {
    CallerKind.NOBODY: "anonymous",
    CallerKind.SESSION: "reader",
    CallerKind.TOKEN: "reader",
    CallerKind.SIGNATURE: "reader",
    CallerKind.KEY: "key",
}
# Each product page makes several light calls, and a whole school or town library has one address.
LIGHT_CALLS_PER_CALL = 10


class CallsPerMinute(BaseThrottle):
    """Gives each key, reader and anonymous address so many calls in each minute of the clock."""

    def allow_request(self, request: Request, view: Any) -> bool:
        caller = caller_of(request)
        minute, self.second = divmod(int(time()), 60)
        name, allowed = caller.name, settings.API_CALLS_PER_MINUTE[_ALLOWANCES[caller.kind]]
        if caller.kind is CallerKind.NOBODY and view.is_light_call():
            name, allowed = f"light:{name}", allowed * LIGHT_CALLS_PER_CALL
        return count_call(name, minute) <= allowed

    def wait(self) -> float:
        return 60 - self.second
