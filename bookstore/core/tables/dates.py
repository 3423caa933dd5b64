"""Dates in any usual spelling."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo
from functools import cached_property

from dateutil import parser, tz
from django.utils import timezone

from bookstore.core.errors import Refusal
from bookstore.core.tables.errors import Ambiguous
from bookstore.core.tables.table import Table

_DAY_AND_MONTH = re.compile(r"(?<![\d:./-])(\d\d?)([-/. ])(\d\d?)\2(?:\d{4}|\d\d)(?![\d:])")
_SERIAL = re.compile(r"[1-7]\d{4}(?:[.,]\d+)?")
# As the book trade and Excel write a month: 202403, Mar-24.
_MONTH = re.compile(r"(?:19[4-9]|20[0-9])\d{3}|[A-Za-z]{3}-\d\d")
_UNIX = re.compile(r"(\d{9,10})(?:\.\d+)?|(1\d{9})\d{3}")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)  # noqa: DTZ001
_ZONES = {
    **dict.fromkeys(["GMT", "BST"], "Europe/London"),
    **dict.fromkeys(["CET", "CEST"], "Europe/Paris"),
    **dict.fromkeys(["EST", "EDT"], "America/New_York"),
    **dict.fromkeys(["CST", "CDT"], "America/Chicago"),
    **dict.fromkeys(["MST", "MDT"], "America/Denver"),
    **dict.fromkeys(["PST", "PDT"], "America/Los_Angeles"),
}


class Dates:
    """Reads the dates in some fields. Whether 01/02/2024 has its day first, the others decide."""

    def __init__(self, table: Table, *fields: str) -> None:
        self._table, self._fields = table, fields
        self._zone = timezone.get_default_timezone()

    def read(self, text: str) -> datetime:
        """In the shop's time zone, unless the text names another."""
        try:
            moment = self._parse(text)
            if not 1000 <= moment.year <= 2200:
                raise ValueError
            return moment if moment.utcoffset() is not None else moment.replace(tzinfo=self._zone)
        except (ValueError, ArithmeticError):
            raise Refusal(f"“{text[:40]}” is not a date.") from None

    def _parse(self, text: str) -> datetime:
        if len(text) > 60:
            raise ValueError
        if _SERIAL.fullmatch(text):
            seconds = round(float(text.replace(",", ".")) * 86400)
            return _SPREADSHEET_EPOCH + timedelta(seconds=seconds)
        if unix := _UNIX.fullmatch(text):
            return datetime.fromtimestamp(int(unix[1] or unix[2]), UTC)
        with suppress(ValueError):
            return datetime.fromisoformat(text)
        if _MONTH.fullmatch(text):
            return datetime.strptime(text, "%Y%m" if text.isdigit() else "%b-%y")  # noqa: DTZ007
        if text.isdigit() and len(text) == 6:  # 240305 could be in any order.
            raise ValueError
        if found := _DAY_AND_MONTH.search(text):
            first, second = int(found[1]), int(found[3])
            # Those who write 1.2.2024 mean February.
            either = "dmy" if first == second or found[2] == "." else ""
            order = self._order or _order_shown(found) or either
            if not order:
                raise Ambiguous(
                    f"The date “{text}” could have its day or its month first. "
                    "Say which (--date-order dmy or --date-order mdy)."
                )
            if (second if order == "dmy" else first) > 12:
                raise ValueError
        # A text without a year takes the default's, and is refused as too early.
        return parser.parse(
            text,
            default=datetime.min,  # noqa: DTZ901
            dayfirst=bool(found) and order == "dmy",
            tzinfos=_zone_named,
        )

    @cached_property
    def _order(self) -> str:
        if self._table.options.date_order:
            return self._table.options.date_order
        matches = map(_DAY_AND_MONTH.search, self._table.values(*self._fields))
        orders = {_order_shown(found) for found in matches if found} - {""}
        return orders.pop() if len(orders) == 1 else ""


def _order_shown(found: re.Match[str]) -> str:
    first, second = int(found[1]), int(found[3])
    return "dmy" if second <= 12 < first else "mdy" if first <= 12 < second else ""


def _zone_named(name: str | None, offset: int | None) -> tzinfo | None:
    if offset is not None:
        return tz.tzoffset(name, offset)
    if name and name not in _ZONES:
        raise ValueError
    return tz.gettz(_ZONES[name]) if name else None
