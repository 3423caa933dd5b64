"""Counts how often each kind of shelf is shown and what it leads to."""

from collections import Counter
from datetime import timedelta
from enum import StrEnum

from django.db.models import F
from django.utils import timezone

from bookstore.core.counters import first_today
from bookstore.readers.credits import keep_click
from bookstore.readers.models import Reader
from recommendations.models import ShelfDay
from recommendations.shelves.kinds import ShelfKey
from recommendations.write_behind import WriteBehind

KEPT_FOR = timedelta(weeks=52)


class Event(StrEnum):
    SHOWN = "shown"
    CLICKED = "clicked"
    WANTED = "wanted"
    RATED = "rated"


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
        _counts.add((shelf.family, event.value))
    # Even a repeat: a page may report the click, and then its back end say whose it was.
    if event is Event.CLICKED and reader and book_id:
        keep_click(reader=reader, book_id=book_id, shelf=str(shelf))


def forget_old_days() -> None:
    ShelfDay.objects.filter(day__lt=timezone.localdate() - KEPT_FOR).delete()


def _write(counts: Counter[tuple[str, str]]) -> None:
    for (shelf, column), number in sorted(counts.items()):
        row, _ = ShelfDay.objects.get_or_create(day=timezone.localdate(), shelf=shelf)
        ShelfDay.objects.filter(pk=row.pk).update(**{column: F(column) + number})


_counts = WriteBehind(_write)
flush = _counts.flush
