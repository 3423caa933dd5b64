"""What each shelf led to: a table, a chart of each figure by week, and the same as a file."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date
from typing import Any, NamedTuple

from bookstore.core.context import current_shop
from bookstore.staff.dashboard.charts import Bar, Column, bars, stacked_columns
from recommendations.earnings import FIGURES, Figures, figures_since, last_weeks
from recommendations.engagement import KEPT_FOR
from recommendations.models import StaffShelf
from recommendations.shelves import ShelfKey, ShelfKind

PERIODS = (4, 12, KEPT_FOR.days // 7)  # In weeks.
USUAL_PERIOD = 12
COLOURS = 6  # Any further shelves share a grey.
EXPORT_HEADER = (
    *("week", "shelf", "title", "views", "clicks", "wants", "ratings"),
    *("credited_sales", "credited_revenue", "sales_without_price", "credited_loans", "currency"),
)


class ShelfRow(NamedTuple):
    shelf: str
    title: str
    figures: Figures
    colour: int
    click_rate: Bar


class Chart(NamedTuple):
    title: str
    total: float
    columns: list[Column]
    decimals: str  # As `floatformat` takes it.

    @property
    def highest(self) -> float:
        return max(column.total for column in self.columns)


class ShelfUse:
    def __init__(self, weeks: int) -> None:
        self.weeks = last_weeks(weeks)
        self._figures = figures_since(self.weeks[0])
        self._titles = _titles()
        self.total = Figures()
        by_shelf: dict[str, Figures] = defaultdict(Figures)
        for (shelf, _), figures in self._figures.items():
            by_shelf[shelf].add(vars(figures))
            self.total.add(vars(figures))
        best = sorted(by_shelf.items(), key=_best_first)
        rates = bars([(shelf, figures.clicks_per_hundred) for shelf, figures in best])
        self.rows = [
            ShelfRow(shelf, self._titles[shelf], figures, min(place, COLOURS), rates[place])
            for place, (shelf, figures) in enumerate(best)
        ]

    @property
    def sells(self) -> bool:
        """A library has no use for empty columns of sales."""
        return bool(self.total.sold or not self.total.lent)

    def charts(self, only: ShelfRow | None = None) -> list[Chart]:
        titles = {"shown": "Views", "clicked": "Clicks"}
        if self.sells:
            titles["sold"] = "Credited sales"
            titles["revenue"] = f"Credited revenue, {current_shop().currency}"
        if self.total.lent:
            titles["lent"] = "Credited loans"
        rows = [only] if only else self.rows
        charts = []
        for name, title in titles.items():
            columns = stacked_columns({week: self._parts(name, week, rows) for week in self.weeks})
            total = sum(column.total for column in columns)
            charts.append(Chart(title, total, columns, "2g" if name == "revenue" else "0g"))
        return charts

    def export_rows(self) -> Iterator[list[Any]]:
        currency = current_shop().currency
        for shelf, week in sorted(self._figures, key=lambda key: key[::-1]):
            figures = [getattr(self._figures[shelf, week], name) for name in FIGURES]
            yield [week, shelf, self._titles[shelf], *figures, currency]

    def _parts(self, name: str, week: date, rows: list[ShelfRow]) -> Counter[tuple[str, int]]:
        parts: Counter[tuple[str, int]] = Counter()
        for row in rows:
            if figures := self._figures.get((row.shelf, week)):
                shared = row.colour == COLOURS and len(rows) > 1
                label = "Other shelves" if shared else row.title
                parts[label, row.colour] += getattr(figures, name)
        return parts


def weeks_asked(text: str) -> int:
    return {str(weeks): weeks for weeks in PERIODS}.get(text, USUAL_PERIOD)


def _best_first(entry: tuple[str, Figures]) -> tuple[Any, ...]:
    shelf, figures = entry
    return -figures.revenue, -figures.sold - figures.lent, -figures.shown, shelf


def _titles() -> dict[str, str]:
    titles = {kind.value: kind.definition.title for kind in ShelfKind}
    for shelf in StaffShelf.objects.all():
        titles[ShelfKey(ShelfKind.STAFF, shelf.pk).family] = f"Staff: {shelf.title}"
    return defaultdict(lambda: "A shelf since removed", titles)
