"""Ids, SKUs and receipt numbers that have been through a spreadsheet."""

import re
import unicodedata

from bookstore.core.errors import Refusal

_FLOAT = re.compile(r"(\d+)[.,]0")
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?E\+\d\d", re.IGNORECASE)


def read_code(text: str, what: str) -> str:
    if not text.isascii() and text.isdecimal():
        text = unicodedata.normalize("NFKC", text)  # Full-width digits.
    if _ROUNDED.fullmatch(text):
        raise Refusal(
            f"A spreadsheet has rounded the {what} “{text[:40]}”. "
            "Export it again, with that column formatted as text."
        )
    return whole[1] if (whole := _FLOAT.fullmatch(text)) else text
