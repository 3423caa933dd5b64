"""The first pass over a file of ratings, sales or loans: check every row, and write nothing."""

from collections import Counter
from collections.abc import Callable
from datetime import datetime
from functools import lru_cache
from operator import itemgetter
from typing import Any

from bookstore.core.batches import batched
from bookstore.core.errors import Refusal
from bookstore.core.importing.options import ImportOptions
from bookstore.core.importing.report import Report
from bookstore.core.importing.run import ImportRun
from bookstore.core.tables.cells import Ambiguous, clean, is_total
from bookstore.core.tables.grid import Cells
from bookstore.readers.bulk.accounts import is_catch_all, is_placeholder
from bookstore.readers.importing.books import NamedBooks
from bookstore.readers.importing.cells import CellReader, is_money_back
from bookstore.readers.importing.customers import Customers
from bookstore.readers.importing.spool import Spool

ROWS_AT_A_TIME = 20_000
SHARE_OF_THE_WORK = 0.25
_GROUPED = (
    "This line has no receipt, date or customer. If it belongs with the line above, "
    "fill those cells down."
)
_remembered: Callable[[Callable[..., Any]], Callable[..., Any]] = lru_cache(maxsize=100_000)


class ActivityReader:
    """Fills one spool with (line, RatingRow) and another with (line, SaleRow), as plain tuples."""

    def __init__(
        self, report: Report, options: ImportOptions, ratings: Spool, sales: Spool
    ) -> None:
        table = self._table = report.table
        self._report, self.options, self.ratings, self.sales = report, options, ratings, sales
        self.good_rows = self.zero_ratings = self.refunds = 0
        self.sales_by_account: Counter[str] = Counter()
        self.has_undated = False
        self.unknown_lines: set[int] = set()  # Skipped, since they name no book of ours.
        self.order_lines: set[tuple[str, datetime | None, int]] = set()  # Receipt, time and book.
        self.books = NamedBooks(table)
        self.customers = Customers(table)
        self.catch_all = {*options.catch_all, *map(self.customers.emails.hide, options.catch_all)}
        self._cells = cells = CellReader(table, options)
        self._account = _remembered(self._read_account)
        self._receipt = _remembered(cells.receipt)
        self._stars = _remembered(cells.stars)
        self._moment = _remembered(cells.moment)
        self._event = _remembered(cells.event)
        self._price = _remembered(cells.price)
        self._dated = "date" in table.columns or "time" in table.columns
        self._sale_cells = self._getter(
            "receipt", "quantity", "kind", "status", "amount", "recommendation_id", "whole_order"
        )
        self._price_cells = self._getter("price", "line_discount", "line_total")

    def read(self, run: ImportRun) -> None:
        table, report = self._table, self._report
        for rows in batched(table.rows(), ROWS_AT_A_TIME):
            run.progress("Checking", SHARE_OF_THE_WORK * min(rows[0][0] / table.grid.most_rows, 1))
            self._read_rows(rows)
            self.ratings.flush()
            self.sales.flush()
        for causes in (report.refusals, report.warnings):  # They quote cells.
            causes.update({n: self.customers.emails.hide(t) for n, t in causes.items() if "@" in t})

    def _index(self, field: str) -> int:
        """An absent column reads the blank that is put at the end of each row."""
        return self._table.columns.get(field, [-1])[0]

    def _getter(self, *fields: str) -> Callable[[Cells], Any]:
        return itemgetter(*map(self._index, fields))

    def _read_account(self, id_cell: str, email_cell: str) -> tuple[str, list[Any] | None]:
        """Its id and, if it is one person's, the part that its ratings go to."""
        try:
            name = self.customers.by_id(id_cell) or self.customers.by_email(email_cell)
        except Refusal as cause:
            raise Refusal(self._table.blame("user_id", cause)) from None
        shared = is_catch_all(name) or name in self.catch_all
        return name, None if shared else self.ratings.part_for(name)

    def _read_rows(self, rows: list[tuple[int, Cells]]) -> None:
        """This loop runs millions of times, so it only looks up values that are already read."""
        user, email, receipt, rating, quantity = map(
            self._index, ("user_id", "email", "receipt", "rating", "quantity")
        )
        time_cells, dated = self._getter("date", "time", "time_zone"), self._dated
        keys = [self.books.key(cells) for _, cells in rows]
        self.books.look_up(keys)
        found, account, read_stars = self.books.found, self._account, self._stars
        good = 0
        for (line, cells), key in zip(rows, keys, strict=True):
            cells.append("")
            try:
                if key not in found:
                    self._pass_over(line, cells, key)
                    continue
                stars, bad_stars = read_stars(cells[rating])
                name, part = account(cells[user], cells[email])
                moment, bad_date = self._moment(time_cells(cells)) if dated else (None, "")
                sold = cells[receipt].strip() or cells[quantity].strip()
                if bad_stars and not sold:
                    raise Refusal(bad_stars)
                if sold or not stars:
                    owner = None if part is None else name
                    sale = (found[key], name, owner, moment, bool(bad_date))
                    if not self._read_sale(line, cells, *sale):
                        good += 1
                        continue
                    self.zero_ratings += stars == 0
                elif part is None:
                    raise Refusal(self._table.blame("user_id", _why_no_rater(name)))
                if stars and part is not None:
                    part.append((line, (name, found[key][0], stars, moment)))
                if bad_stars or bad_date:
                    self._warn(line, f"{bad_stars} {bad_date}".strip())
                good += 1
            except Ambiguous as doubt:
                raise doubt.at(line) from None
            except Refusal as refusal:
                self._report.refusals[line] = str(refusal)
        self.good_rows += good

    def _read_sale(
        self,
        line: int,
        cells: Cells,
        named: tuple[int, str],
        name: str,
        owner: str | None,
        moment: datetime | None,
        date_unread: bool,
    ) -> bool:
        """Whether the line is a sale, a refund or a loan."""
        book, item = named
        receipt, quantity, kind, status, amount, shelf, whole_order = self._sale_cells(cells)
        prices = self._price_cells(cells)
        money_back = bool(amount or prices[0]) and is_money_back(amount or prices[0])
        count, event = self._event(quantity, kind, status, money_back)
        receipt = self._receipt(receipt)
        if whole_order and receipt:
            self.order_lines.add((receipt, moment, book))
        if not count:
            self._report.remarks.skip("neither a sale nor a new loan", event)
            return False
        if not (moment or date_unread or (receipt and not is_placeholder(receipt))):
            if self._dated and "receipt" in self._table.columns and not (receipt or name):
                raise Refusal(_GROUPED)
            self.has_undated = True
        price, bad_price = self._price(prices, count)
        shelf, bad_shelf = self._cells.recommendation(shelf) if shelf else ("", "")
        if bad_price or bad_shelf:
            self._warn(line, f"{bad_price} {bad_shelf}".strip())
        sale = (book, name, receipt, count, moment, event, item, price, shelf, line, date_unread)
        # Lines that could be the same sale must meet in one part.
        shared = str(book) if is_placeholder(receipt) else receipt
        self.sales.part_for(owner or shared).append((line, sale))
        self.sales_by_account[name] += 1
        self.refunds += count < 0
        return True

    def _pass_over(self, line: int, cells: Cells, key: Any) -> None:
        """A line that names no book of ours: a total, a bag or a coffee, or else a mistake."""
        if any(map(is_total, cells)):
            return
        stars, _ = self._stars(cells[self._index("rating")])  # It may show that the scale is wrong.
        title = self.customers.emails.hide(clean(cells[self._index("title")]))
        count, event = self._event(
            "", cells[self._index("kind")], cells[self._index("status")], False
        )
        if not count:
            self._report.remarks.skip("neither a sale nor a new loan", event)
        elif stars or self.books.may_be_a_book(key, title):
            raise Refusal(self.books.why_unknown(key))
        else:
            self._report.remarks.skip("not a book in the catalogue", title)
        self.unknown_lines.add(line)

    def _warn(self, line: int, causes: str) -> None:
        self._report.remarks.warn(line, f"{causes} The row was imported without it.")


def _why_no_rater(name: str) -> str:
    if name:
        return f"“{name}” is a shared account, so it cannot rate books."
    return "A rating needs the id of its reader."
