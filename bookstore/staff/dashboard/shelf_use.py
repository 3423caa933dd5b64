"""How often each shelf was shown, and what came of it."""

from datetime import date, timedelta
from typing import NamedTuple

from django.db.models import Sum
from django.utils import timezone
from django.utils.dateformat import format as format_date

from bookstore.staff.dashboard.charts import Bar, bars
from recommendations.engagement import KEPT_FOR
from recommendations.models import ShelfDay, StaffShelf
from recommendations.shelves import ShelfKey, ShelfKind

PERIODS = (7, 30, KEPT_FOR.days)


class ShelfUse(NamedTuple):
    title: str
    shown: int
    clicked: int
    wanted: int
    rated: int

    @property
    def clicks_per_hundred(self) -> float:
        return 100 * self.clicked / self.shown if self.shown else 0


def use_by_shelf(days: int) -> list[tuple[ShelfUse, Bar]]:
    """The most shown first, each with a bar for its clicks in a hundred showings."""
    titles = {kind.value: kind.definition.title for kind in ShelfKind}
    for shelf in StaffShelf.objects.all():
        titles[ShelfKey(ShelfKind.STAFF, shelf.pk).family] = f"Staff: {shelf.title}"
    sums = (
        ShelfDay.objects.filter(day__gte=_first_day(days))
        .values_list("shelf")
        .annotate(*[Sum(count) for count in ShelfUse._fields[1:]])
    )
    uses = [ShelfUse(titles.get(key, "A shelf since removed"), *counts) for key, *counts in sums]
    uses.sort(key=lambda use: (-use.shown, use.title))
    rates = bars([(use.title, use.clicks_per_hundred) for use in uses])
    return list(zip(uses, rates, strict=True))


def clicks_by_day(days: int) -> list[Bar]:
    first = _first_day(days)
    rows = ShelfDay.objects.filter(day__gte=first).values_list("day").annotate(Sum("clicked"))
    clicks = dict(rows)
    dates = (first + timedelta(days=offset) for offset in range(days))
    return bars([(format_date(day, "j M"), clicks.get(day, 0)) for day in dates])


def _first_day(days: int) -> date:
    return timezone.localdate() - timedelta(days=days - 1)
