"""The first pass over a file of ratings, sales or loans: check every row, and write nothing."""

from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from bookstore.core.batches import batched
from bookstore.core.errors import Refusal
from bookstore.core.importing.options import ImportOptions
from bookstore.core.importing.report import Report
from bookstore.core.importing.run import ImportRun
from bookstore.core.tables.cells import is_total
from bookstore.core.tables.errors import Ambiguous
from bookstore.core.tables.grid import Cells
from bookstore.readers.bulk.accounts import is_catch_all
from bookstore.readers.importing.books import NamedBooks
from bookstore.readers.importing.cells import CellReader, is_money_back
from bookstore.readers.importing.spool import Spool

ROWS_AT_A_TIME = 20_000
SHARE_OF_THE_WORK = 0.25
_FIELDS = ("user_id", "receipt", "rating", "date", "time", "quantity", "kind", "status", "amount")
_GROUPED = (
    "This line has no receipt, date or customer. If it belongs with the line above, "
    "fill those cells down."
)
_remembered: Callable[[Callable[[Any], Any]], Callable[[Any], Any]] = lru_cache(maxsize=100_000)


class ActivityReader:
    """Fills one spool with (line, RatingRow) and another with (line, SaleRow), as plain tuples."""

    def __init__(
        self, report: Report, options: ImportOptions, ratings: Spool, sales: Spool
    ) -> None:
        self._report, self._options, self._ratings, self._sales = report, options, ratings, sales
        self.good_rows = self.zero_ratings = self.refunds = 0
        self.sales_by_account: Counter[str] = Counter()
        self._books = NamedBooks(report.table)
        self._cells = cells = CellReader(report.table, options)
        self._account = _remembered(self._read_account)
        self._receipt = _remembered(lambda cell: cells.code(cell, "receipt"))
        self._stars = _remembered(cells.stars)
        self._moment = _remembered(cells.moment)
        self._sale = _remembered(cells.sale)

    def read(self, run: ImportRun) -> None:
        table = self._report.table
        for rows in batched(table.rows(), ROWS_AT_A_TIME):
            run.progress("Checking", SHARE_OF_THE_WORK * min(rows[0][0] / table.grid.most_rows, 1))
            self._read_rows(rows)
            self._ratings.flush()
            self._sales.flush()

    def _read_account(self, cell: str) -> tuple[str, list[Any] | None]:
        """Its id and, if it is one person's, the part that its ratings go to."""
        name = self._cells.code(cell, "reader's id")
        shared = is_catch_all(name) or name in self._options.catch_all
        return name, None if shared else self._ratings.part_for(name)

    def _read_rows(self, rows: list[tuple[int, Cells]]) -> None:
        """This loop runs millions of times, so it only looks up values that are already read."""
        columns, refusals = self._report.table.columns, self._report.refusals
        # An absent column reads the blank that is put at the end of each row.
        user, receipt, rating, date, time, quantity, kind, status, amount = (
            columns.get(field, [-1])[0] for field in _FIELDS
        )
        dated = "date" in columns or "time" in columns
        keys = [self._books.key(cells) for _, cells in rows]
        self._books.look_up(keys)
        found, account, read_stars = self._books.found, self._account, self._stars
        good = 0
        for (line, cells), key in zip(rows, keys, strict=True):
            cells.append("")
            try:
                if key not in found:
                    if not any(map(is_total, cells)):
                        read_stars(cells[rating])  # It may still show that the scale is wrong.
                        refusals[line] = self._books.causes[key]
                    continue
                stars = read_stars(cells[rating])
                book, item = found[key]
                name, part = account(cells[user])
                moment = self._moment((cells[date], cells[time])) if dated else None
                if not stars or cells[receipt].strip() or cells[quantity].strip():
                    money_back = amount >= 0 and is_money_back(cells[amount])
                    count, event = self._sale(
                        (cells[quantity], cells[kind], cells[status], money_back)
                    )
                    basket = self._receipt(cells[receipt])
                    if dated and receipt >= 0 and not (basket or moment or name):
                        raise Refusal(_GROUPED)
                    sale = (book, name, basket, count, moment, event, item)
                    owner = (basket or item) if part is None else name
                    self._sales.part_for(owner).append((line, sale))
                    self.sales_by_account[name] += 1
                    self.refunds += count < 0
                    self.zero_ratings += stars == 0
                elif part is None:
                    raise Refusal(
                        f"“{name}” is a shared account, so it cannot rate books."
                        if name
                        else "A rating needs the id of its reader."
                    )
                if stars and part is not None:
                    part.append((line, (name, book, stars, moment)))
                good += 1
            except Ambiguous as doubt:
                raise doubt.at(line) from None
            except Refusal as refusal:
                refusals[line] = str(refusal)
        self.good_rows += good
