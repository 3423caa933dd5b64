"""Numbers with decimal commas, thousands separators and currency signs."""

import re
import unicodedata
from decimal import Decimal
from functools import cached_property

from bookstore.core.errors import Refusal
from bookstore.core.tables.cells import Ambiguous
from bookstore.core.tables.table import Table

_UNIT = r"(?:[A-Z]{0,2}[$£€¥₹₽₩₪₺]|[A-Z]{3}|(?i:kr|zł|kč|fr|rs|pp|pages|stars?|copies)\.?)"
_NUMBER = re.compile(
    rf"(?P<before>[-+(]?){_UNIT}?(?P<inside>-?)(?P<digits>[\d.,]{{1,24}}?)(?P<whole>[.,]-)?"
    rf"{_UNIT}?(?P<after>[-)]?)"
)
_SCIENTIFIC = re.compile(r"-?\d(?:[.,]\d{1,17})?[Ee][-+]?0?\d")
_SPACING = re.compile(r"[\s'’]")
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_SHAPES = {
    ".": re.compile(r"(?:\d+|\d{1,3}(?:,\d{2,3})*,\d{3})(?:\.\d*)?|\.\d+"),
    ",": re.compile(r"(?:\d+|\d{1,3}(?:\.\d{3})+)(?:,\d*)?|,\d+"),
}


class Numbers:
    """Reads the numbers in some fields. Where 1,234 could be either, their other cells decide."""

    def __init__(self, table: Table, *fields: str) -> None:
        self._table, self._fields = table, fields

    def read(self, text: str, what: str) -> Decimal:
        if _SCIENTIFIC.fullmatch(text):
            return Decimal(text.replace(",", "."))
        found = _NUMBER.fullmatch(_compact(text))
        marks = _possible_marks(found["digits"]) if found else []
        if not found or not marks:
            raise Refusal(f"The {what} “{text[:40]}” is not a number.")
        digits, mark = found["digits"], marks[0]
        if _EITHER_WAY.fullmatch(digits) and not (mark := self._decimal_mark):
            raise Ambiguous(
                f"The {what} “{text}” could have a decimal mark or a thousands separator. "
                "Say which is the decimal mark (--decimal . or --decimal ,)."
            )
        number = Decimal(digits.replace("." if mark == "," else ",", "").replace(",", "."))
        negative = found["before"] in ("-", "(") or found["inside"] or found["after"] == "-"
        return -number if negative else number

    def whole(self, text: str, what: str) -> int:
        digits = _compact(text).lstrip("-")
        if _EITHER_WAY.fullmatch(digits) and not digits.endswith("000"):
            text = re.sub("[.,]", "", text)  # Nobody has 1.234 of a thing that is counted.
        number = self.read(text, what)
        if number % 1:
            raise Refusal(f"The {what} “{text[:40]}” is not a whole number.")
        return int(number)

    @cached_property
    def _decimal_mark(self) -> str:
        if self._table.options.decimal or self._table.grid.sheet:
            return self._table.options.decimal or "."
        seen = set()
        for text in set(self._table.values(*self._fields)):
            found = _NUMBER.fullmatch(_compact(text))
            if found and len(marks := _possible_marks(found["digits"])) == 1:
                seen.add(marks[0])
        return seen.pop() if len(seen) == 1 else ""


def _compact(text: str) -> str:
    return _SPACING.sub("", unicodedata.normalize("NFKC", text[:100])).replace("−", "-")


def _possible_marks(digits: str) -> list[str]:
    if digits.startswith(("0.", "0,")):
        return [digits[1]] if digits[2:].isdigit() else []
    return [mark for mark, shape in _SHAPES.items() if shape.fullmatch(digits)]
