"""The values in a file of ratings, sales or loans."""

import math
import re
from collections.abc import Callable
from datetime import datetime
from decimal import Decimal
from typing import Any
from zoneinfo import ZoneInfo

from bookstore.core.clock import is_future
from bookstore.core.errors import Refusal
from bookstore.core.importing.options import ImportOptions
from bookstore.core.tables.cells import Ambiguous, clean
from bookstore.core.tables.dates import Dates
from bookstore.core.tables.numbers import Numbers
from bookstore.core.tables.table import Table
from bookstore.readers import recommendation_ids
from bookstore.readers.bulk.sales import quantity_problem
from bookstore.readers.importing.customers import read_id
from bookstore.readers.importing.events import Events

MAX_PRICE = 10**9
_OUT_OF = re.compile(r"(.+?) ?(?:/|out of) ?([1-9]\d{0,2})(?: stars)?")
_DRAWN = re.compile("([★⭐*]*)(½?)☆*")
_NEGATIVE = re.compile(r"^\D*[-−(]\D*\d|\d ?-$")


def is_money_back(amount: str) -> bool:
    return bool(_NEGATIVE.search(amount)) and bool(re.search("[1-9]", amount))


class CellReader:
    """Each method takes raw cells, and raises a Refusal if they make the row unusable.

    A value that a row can do without comes with the reason why it was left out, if it was.
    """

    def __init__(self, table: Table, options: ImportOptions) -> None:
        self._table, self._options = table, options
        self._dates = Dates(table, "date", "time")
        self._numbers = Numbers(table, "rating", "quantity")
        self._prices = Numbers(table, "price", "line_discount", "line_total")
        self._events = Events(table, loans=options.loans)

    def receipt(self, cell: str) -> str:
        try:
            return read_id(cell, "receipt")
        except Refusal as cause:
            raise Refusal(self._table.blame("receipt", cause)) from None

    def stars(self, cell: str) -> tuple[float | None, str]:
        """None if the cell is blank, and 0 for a zero, by which many systems mean "not rated"."""
        return self._optional("rating", self._stars, cell)

    def moment(self, cells: tuple[str, str, str]) -> tuple[datetime | None, str]:
        """Given the date, the time of day and the name of a zone."""
        return self._optional("date" if cells[0] else "time", self._moment, *map(clean, cells))

    def price(self, cells: tuple[str, str, str], quantity: int) -> tuple[Decimal | None, str]:
        """Of one copy, given its price and the line's discount, or else the line's total."""
        field = "price" if cells[0] else "line_total"
        try:
            return self._optional(field, self._price, *map(clean, cells), abs(quantity))
        except Ambiguous as doubt:
            return None, f"Column “{self._table.heading_of(field)}”: {doubt}"

    def recommendation(self, cell: str) -> tuple[str, str]:
        if len(text := clean(cell)) > 200:
            return "", self._table.blame("recommendation_id", "This is over 200 characters long.")
        if text and not recommendation_ids.read_id(text):
            cause = "No shelf of this shop gave out this id, so it credits none."
            return text, self._table.blame("recommendation_id", cause)
        return text, ""

    def event(self, quantity: str, kind: str, status: str, money_back: bool) -> tuple[int, str]:
        """As `Events.read`."""
        try:
            count = self._numbers.whole(text, "quantity") if (text := clean(quantity)) else 1
            if count and (problem := quantity_problem(count)):
                raise Refusal(problem)
        except Ambiguous:
            raise
        except Refusal as cause:
            raise Refusal(self._table.blame("quantity", cause)) from None
        return self._events.read(count, clean(kind), clean(status), money_back)

    def _optional(self, field: str, read: Callable[..., Any], *cells: Any) -> tuple[Any, str]:
        try:
            return read(*cells), ""
        except Ambiguous:
            raise
        except Refusal as cause:
            return None, self._table.blame(field, cause)

    def _price(self, each: str, discount: str, total: str, copies: int) -> Decimal | None:
        if not (each or total):
            return None
        price = abs(self._prices.read(each or total, "price")) / (1 if each else copies)
        price -= abs(self._prices.read(discount, "discount")) / copies if discount else 0
        if not 0 <= price < MAX_PRICE:
            raise Refusal(f"The price {price} is not one that a book could have.")
        return round(price, 2)

    def _stars(self, cell: str) -> float | None:
        text = clean(cell).replace("\ufe0f", "")
        if not text.strip("-–—"):
            return None
        scale = self._options.scale or 5
        if drawn := _DRAWN.fullmatch(text):
            rating = len(drawn[1]) + len(drawn[2]) / 2
        elif out_of := _OUT_OF.fullmatch(text):
            rating, scale = float(self._numbers.read(out_of[1], "rating")), int(out_of[2])
        else:
            rating = float(self._numbers.read(text, "rating"))
            if rating > scale and not self._options.scale:
                raise Ambiguous(
                    f"The rating {text} is above the scale of 5. "
                    "Say what the ratings are out of (--scale 10, for example)."
                )
        if not 0 <= rating <= scale:
            raise Refusal(f"The rating {text[:40]} is not on the scale from 0 to {scale:g}.")
        return max(math.floor(rating * 10 / scale + 0.5), 1) / 2 if rating else 0

    def _moment(self, day: str, time: str, zone: str) -> datetime | None:
        if not day and re.fullmatch(r"(?:\d\d?:[\d:. APMapm]+)?", time):
            return None
        if day and re.fullmatch(r"\d\d?:[\d:. APMapm]+", time):
            text = f"{self._dates.read(day).date()} {time}"
        else:
            text = day or time
        if is_future(moment := self._dates.read(text, ZoneInfo(zone) if zone else None)):
            raise Refusal(f"The date “{text}” is in the future.")
        return moment
