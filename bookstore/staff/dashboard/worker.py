"""Whether the background work is being done."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Max
from django.utils import timezone

from bookstore.core.models import Heartbeat


def worker_last_seen() -> datetime | None:
    return Heartbeat.objects.aggregate(latest=Max("seen_at"))["latest"]


def worker_is_alive() -> bool:
    seen = worker_last_seen()
    patience = timedelta(seconds=max(60, 3 * settings.TICK_SECONDS))
    return seen is not None and timezone.now() - seen < patience
