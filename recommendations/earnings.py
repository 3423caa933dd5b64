"""Each shelf's views, clicks and credited sales, week by week."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, fields
from datetime import date, timedelta
from decimal import Decimal
from typing import Any

from django.db.models import F, Q, Sum
from django.utils import timezone

from bookstore.readers.models import Sale, SaleCredit
from recommendations.engagement import Event
from recommendations.models import ShelfDay
from recommendations.shelves import ShelfKey


@dataclass
class Figures:
    shown: int = 0
    clicked: int = 0
    wanted: int = 0
    rated: int = 0
    sold: int = 0
    revenue: Decimal = Decimal("0.00")
    unpriced: int = 0  # Copies sold that the revenue lacks.
    lent: int = 0

    def add(self, amounts: Mapping[str, Any]) -> None:
        for name in FIGURES:
            if amount := amounts.get(name):
                setattr(self, name, getattr(self, name) + amount)
        self.revenue = round(self.revenue, 2)  # SQLite adds prices up as floats.

    @property
    def clicks_per_hundred(self) -> float:
        return 100 * self.clicked / self.shown if self.shown else 0


FIGURES = [field.name for field in fields(Figures)]


def last_weeks(count: int) -> list[date]:
    """Their Mondays, ending with this week's."""
    this_week = _monday(timezone.localdate())
    return [this_week - timedelta(weeks=ago) for ago in reversed(range(count))]


def figures_since(monday: date) -> dict[tuple[str, date], Figures]:
    """By the shelf's family and the week's Monday. Refunds count in the week of their sale."""
    purchase = Q(sale__kind=Sale.Kind.PURCHASE)
    period = Q(day__range=(monday, timezone.localdate()))
    counts = ShelfDay.objects.filter(period).values("shelf", "day", *map(str, Event))
    credits = (
        SaleCredit.objects.filter(period)
        .values("shelf", "day")
        .annotate(
            sold=Sum("copies", filter=purchase),
            revenue=Sum(F("copies") * F("sale__price"), filter=purchase),
            unpriced=Sum("copies", filter=purchase & Q(sale__price=None)),
            lent=Sum("copies", filter=~purchase),
        )
    )
    figures: dict[tuple[str, date], Figures] = defaultdict(Figures)
    for row in counts:
        figures[row["shelf"], _monday(row["day"])].add(row)
    for credit in credits:
        figures[ShelfKey.parse(credit["shelf"]).family, _monday(credit["day"])].add(credit)
    return dict(figures)


def _monday(day: date) -> date:
    return day - timedelta(days=day.weekday())
