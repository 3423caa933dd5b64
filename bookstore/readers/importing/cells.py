"""The values in a file of ratings, sales or loans."""

import math
import re
from datetime import datetime

from bookstore.core.clock import is_future
from bookstore.core.errors import Refusal
from bookstore.core.importing.options import ImportOptions
from bookstore.core.tables.cells import clean
from bookstore.core.tables.codes import read_code
from bookstore.core.tables.dates import Dates
from bookstore.core.tables.errors import Ambiguous
from bookstore.core.tables.numbers import Numbers
from bookstore.core.tables.table import Table
from bookstore.readers.bulk.participants import id_problem
from bookstore.readers.bulk.sales import quantity_problem
from bookstore.readers.importing.events import Events

_OUT_OF = re.compile(r"(.+?) ?(?:/|out of) ?([1-9]\d{0,2})(?: stars)?")
_DRAWN = re.compile("([★⭐*]*)(½?)☆*")
_NEGATIVE = re.compile(r"^\D*[-−(]\D*\d|\d ?-$")


def is_money_back(amount: str) -> bool:
    return bool(_NEGATIVE.search(amount)) and bool(re.search("[1-9]", amount))


class CellReader:
    """Each method takes a raw cell, and raises a Refusal if it makes the row unusable."""

    def __init__(self, table: Table, options: ImportOptions) -> None:
        self._options = options
        self._dates = Dates(table, "date", "time")
        self._numbers = Numbers(table, "rating", "quantity")
        self._events = Events(table, loans=options.loans)

    def code(self, cell: str, what: str) -> str:
        text = read_code(" ".join(clean(cell).split()), what)
        if problem := id_problem(text, what):
            raise Refusal(problem)
        return text

    def stars(self, cell: str) -> float | None:
        """None if the cell is blank, and 0 for a zero, by which many systems mean "not rated"."""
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

    def moment(self, cells: tuple[str, str]) -> datetime | None:
        day, time = map(clean, cells)
        if not day and re.fullmatch(r"(?:\d\d?:[\d:. APMapm]+)?", time):
            return None
        if day and re.fullmatch(r"\d\d?:[\d:. APMapm]+", time):
            text = f"{day.removesuffix(' 00:00:00')} {time}"
        else:
            text = day or time
        if is_future(moment := self._dates.read(text)):
            raise Refusal(f"The date “{text}” is in the future.")
        return moment

    def sale(self, cells: tuple[str, str, str, bool]) -> tuple[int, str]:
        """Its quantity and kind, given the quantity, kind and status cells and `is_money_back`."""
        text, kind, status = map(clean, cells[:3])
        quantity = self._numbers.whole(text, "quantity") if text else 1
        if problem := quantity_problem(quantity):
            raise Refusal(problem)
        return self._events.read(quantity, kind, status, cells[3])
