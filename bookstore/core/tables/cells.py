"""A cell's text on its way into a spreadsheet, and on its way back."""

import re
import unicodedata
from typing import Any

import ftfy

from bookstore.core.errors import Refusal

# Apostrophes are counted in, so that text which already starts with one comes back whole.
_FORMULA = re.compile(r"['\s]*[=+\-@]")
_QUOTED_CODE = re.compile(r'="([^"]*)"')
_MISTAKEN_FOR_NUMBER = re.compile(r"0\d+|\d{12,}|\d+E\d+|\d+[-/.]\d+(?:[-/.]\d+)?", re.IGNORECASE)
# What spreadsheets and databases write for nothing.
_NO_VALUE = {"#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "NULL", "\\N", "N/A", "n/a", "NaN"}
_INVISIBLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\u200b\ufeff]")
_FLOAT = re.compile(r"(\d+)[.,]0")
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?E\+\d\d", re.IGNORECASE)


class Ambiguous(Refusal):
    """A value that could be misread. It stops the whole file, since its column is in doubt."""

    def at(self, line: int) -> Refusal:
        return Refusal(f"Line {line}: {self} Nothing was imported.")


class Code(str):
    """An id such as 00123, which a spreadsheet must not turn into a number or a date."""


def escape(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if value in _NO_VALUE or (isinstance(value, Code) and _MISTAKEN_FOR_NUMBER.fullmatch(value)):
        return f'="{value}"'
    return f"'{value}" if _FORMULA.match(value) else value


def unescape(cell: str) -> str:
    if cell in _NO_VALUE:
        return ""
    if cell.startswith("'") and _FORMULA.match(cell):
        return cell[1:]
    return code[1] if (code := _QUOTED_CODE.fullmatch(cell)) else cell


def clean(cell: str) -> str:
    """A cell's text, without padding, escapes or a spreadsheet's ways of saying "nothing".

    Text that another program garbled, as in "BrontÃ«", is repaired.
    """
    if not cell.isascii():  # Before stripping, since the second half of a garbled à is a space.
        cell = ftfy.fix_encoding(cell)
    text = unescape(_INVISIBLE.sub("", cell).strip()).strip()
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def read_code(text: str, what: str) -> str:
    """An id, SKU or receipt number that may have been through a spreadsheet."""
    if not text.isascii() and text.isdecimal():
        text = unicodedata.normalize("NFKC", text)  # Full-width digits.
    if _ROUNDED.fullmatch(text):
        raise Refusal(
            f"A spreadsheet has rounded the {what} “{text[:40]}”. "
            "Export it again, with that column formatted as text."
        )
    return whole[1] if (whole := _FLOAT.fullmatch(text)) else text


def is_total(text: str) -> bool:
    """Whether this is the label of a report's closing row."""
    return text.strip().lower().rstrip(":") in ("total", "totals", "grand total", "subtotal")
