"""ISBNs as people and spreadsheets write them."""

import re
from functools import lru_cache

from stdnum import ean, isbn
from stdnum.exceptions import InvalidChecksum, ValidationError

from bookstore.core.errors import Refusal

_LABEL = re.compile(r"^(?:ISBN|EAN)(?:[- ]?1[03](?=[:\s]))?:?", re.IGNORECASE)
_SCIENTIFIC = re.compile(r"(\d)[.,]?(\d*)E\+?(\d\d?)", re.IGNORECASE)
_POINT_ZERO = re.compile(r"[.,]0+$")
_BINDING = re.compile(r"\([^()]*\)")  # Library records say "0140449132 (pbk.)".
_PRICE = re.compile(r"(?<=[\dXx-]{9}) +:[^;|\n]*")  # And may go on " : $7.99".
_IN_THOUSANDS = re.compile(r"\d{1,3}(?:[,.\s'’]\d{3}){2,4}")  # A column formatted as numbers.
_WRAPPING = "=\"'[] \t\xa0"
# 9.78044E+12, shown in full again. One in ten of these has a check digit that fits.
_ROUNDED = re.compile(r"97[89]\d{4}0{6}")
_PLAIN = re.compile(rf"(?!{_ROUNDED.pattern})97[89][0-9]{{10}}")


class BadIsbn(Refusal):
    """The message names the cause."""


@lru_cache(maxsize=4096)
def to_isbn13(text: str) -> str:
    """The 13 digits of an ISBN in any spelling, or a BadIsbn that says what is wrong with it."""
    if _PLAIN.fullmatch(text) and ean.calc_check_digit(text[:12]) == text[12]:
        return text  # Most need no cleaning, which takes ten times as long.
    bare = _LABEL.sub("", _BINDING.sub("", text[:100]).strip(_WRAPPING)).strip()
    if scientific := _SCIENTIFIC.fullmatch(bare):
        bare = scientific[1] + scientific[2]
        if len(bare) != int(scientific[3]) + 1:
            raise _rounded(text)
    if _IN_THOUSANDS.fullmatch(bare):
        bare = re.sub(r"\D", "", bare)
    digits = isbn.compact(_POINT_ZERO.sub("", bare))
    if _ROUNDED.fullmatch(digits):
        raise _rounded(text)
    if len(digits) >= 7:
        digits = digits.zfill(10)  # Spreadsheets drop leading zeros.
    try:
        if not digits.isascii() or not digits.strip("0"):
            raise ValidationError
        return isbn.validate(digits, convert=True)
    except InvalidChecksum:
        raise BadIsbn(f"The ISBN “{text[:40]}” has a wrong check digit.") from None
    except ValidationError:
        raise BadIsbn(f"“{text[:40]}” is not an ISBN.") from None


def isbn13_or_none(text: str) -> str | None:
    """For text that may be an ISBN or something else, such as a search."""
    try:
        return to_isbn13(text)
    except BadIsbn:
        return None


def split_isbns(cell: str) -> list[str]:
    """The ISBNs in a cell, still as written. Commas and spaces may be inside one or between two."""
    cell = _PRICE.sub("", _BINDING.sub("", cell[:2000])).strip(_WRAPPING)
    if _SCIENTIFIC.fullmatch(cell) or _IN_THOUSANDS.fullmatch(cell) or _POINT_ZERO.search(cell):
        return [cell]
    found: list[str] = []
    for part in re.split(r"[;,|/\n]", cell):
        words = part.split()
        found += words if all(len(word) >= 9 for word in words) else [part.strip()]
    return found


def _rounded(text: str) -> BadIsbn:
    return BadIsbn(
        f"A spreadsheet has rounded the ISBN “{text[:40]}”. "
        "Export it again, with that column formatted as text."
    )
