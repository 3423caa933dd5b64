"""For load balancers and monitors."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import DatabaseError
from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache

from bookstore.core.disk import disk_state
from bookstore.core.http import View
from bookstore.core.models import Heartbeat
from bookstore.core.redis import ask_redis
from bookstore.operations.connections import watchdog
from recommendations.live import live_model_is_out_of_reach
from recommendations.models import LiveModel


def health_middleware(get_response: View) -> View:
    """Answers before the host name and HTTPS are checked: a balancer asks by address."""
    checks: dict[str, View] = {"/health/live/": live, "/health/ready/": ready}
    return lambda request: checks.get(request.path_info, get_response)(request)


@never_cache
def live(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"status": "ok"})


@never_cache
def ready(request: HttpRequest) -> JsonResponse:
    """Only the database decides the status code, because pages work without the rest."""
    parts: dict[str, Any] = {"database": "ok", "broker": _broker(), "disk": disk_state()}
    age = None
    try:
        watchdog.refuse_if_away()
        parts["worker"] = "ok" if Heartbeat.any_recent() else "silent"
        out_of_reach = live_model_is_out_of_reach()  # First, since it may find damage.
        version = LiveModel.load().version
    except DatabaseError:
        parts |= {"database": "down", "worker": "unknown", "model": "unknown"}
    else:
        usable = "unreachable" if out_of_reach else "ok"
        parts["model"] = "none" if version is None else "damaged" if version.fault else usable
        age = version and (timezone.now() - version.data_as_of) // timedelta(seconds=1)
    can_serve = parts["database"] == "ok"
    status = "ok" if set(parts.values()) == {"ok"} else "degraded" if can_serve else "down"
    body = {"status": status, **parts, "model_age_seconds": age}
    return JsonResponse(body, status=200 if can_serve else 503)


def _broker() -> str:
    if settings.EMBEDDED_BROKER:
        return "ok" if settings.EMBEDDED_BROKER.exists() else "down"
    return ask_redis(lambda redis: redis.ping() and "ok", otherwise=lambda: "down")
