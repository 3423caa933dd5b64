"""Counts how often each kind of shelf is shown and what it leads to.

Counts gather in memory and a timer writes them, so no page waits. A process that is killed
loses its last few seconds of them.
"""

import atexit
import logging
import threading
from collections import Counter
from datetime import timedelta
from enum import StrEnum

from django.conf import settings
from django.db import DatabaseError, connection, transaction
from django.db.models import F
from django.utils import timezone

from bookstore.core.counters import first_today
from bookstore.readers.credits import keep_click
from bookstore.readers.models import Reader
from recommendations.models import ShelfDay
from recommendations.shelves.kinds import ShelfKey

logger = logging.getLogger(__name__)

KEPT_FOR = timedelta(days=180)


class Event(StrEnum):
    SHOWN = "shown"
    CLICKED = "clicked"
    WANTED = "wanted"
    RATED = "rated"


_lock = threading.Lock()
_counts: Counter[tuple[str, str]] = Counter()


def report(
    shelf: ShelfKey,
    event: Event,
    *,
    book_id: int | None = None,
    reader: Reader | None = None,
    visit: str = "",
) -> None:
    """The one way in for every interface. A reader's click is kept, to credit a later sale.

    `visit` is any text that names one showing, such as a page load: a repeat in it counts once.
    """
    if not visit or first_today(f"{event}:{shelf}:{book_id}:{visit}"):
        _count(shelf.family, event)
    # Even a repeat: a page may report the click, and then its back end say whose it was.
    if event is Event.CLICKED and reader and book_id:
        keep_click(reader=reader, book_id=book_id, shelf=str(shelf))


def flush() -> None:
    """Writes this process's counts now."""
    with _lock:
        counts = sorted(_counts.items())
        _counts.clear()
    if not counts:
        return
    with transaction.atomic():
        for (shelf, column), number in counts:
            row, _ = ShelfDay.objects.get_or_create(day=timezone.localdate(), shelf=shelf)
            ShelfDay.objects.filter(pk=row.pk).update(**{column: F(column) + number})


def forget_old_days() -> None:
    ShelfDay.objects.filter(day__lt=timezone.localdate() - KEPT_FOR).delete()


def _count(shelf: str, event: Event) -> None:
    with _lock:
        was_empty = not _counts
        _counts[shelf, event.value] += 1
        if was_empty and settings.ENGAGEMENT_FLUSH_SECONDS:
            timer = threading.Timer(settings.ENGAGEMENT_FLUSH_SECONDS, _flush_in_background)
            timer.daemon = True
            timer.start()


def _flush_in_background() -> None:
    try:
        flush()
    except DatabaseError:
        logger.warning("Shelf counts were dropped, because the database did not take them")
    finally:
        connection.close()


if settings.ENGAGEMENT_FLUSH_SECONDS:
    atexit.register(_flush_in_background)
