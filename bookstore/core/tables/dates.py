"""Dates in any usual spelling."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo
from functools import cached_property

from dateutil import parser, tz
from django.utils import timezone

from bookstore.core.errors import Refusal
from bookstore.core.tables.cells import Ambiguous
from bookstore.core.tables.table import Table

_THREE_NUMBERS = re.compile(r"(?<![\d:./-])(\d\d?)([-/. ])(\d\d?)\2(\d{4}|\d\d?)(?![\d:])")
# As JavaScript and Java write an offset. dateutil would reverse its sign, as POSIX does.
_NAMED_OFFSET = re.compile(
    r"(?<![A-Za-z])(?!OCT|SEPT|SAT)(?:UTC|Z|[A-Z]{1,4}T) ?([-+]\d[\d:]*)(?: \(.*\))?"
)
YEARS_AHEAD = 2  # A year of two digits may be this far off, as a forthcoming book's is.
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


class _RecentYears(parser.parserinfo):
    def convertyear(self, year: int, century_specified: bool = False) -> int:
        latest = timezone.now().year + YEARS_AHEAD
        return year if century_specified or year > 99 else latest - (latest - year) % 100


_YEARS = _RecentYears()


class Dates:
    """Reads the dates in some fields. Whether 01/02/2024 has its day first, the others decide."""

    def __init__(self, table: Table, *fields: str) -> None:
        self._table, self._fields = table, fields
        self._zone = timezone.get_default_timezone()

    def read(self, text: str, zone: tzinfo | None = None) -> datetime:
        """In this zone or the shop's, unless the text names another."""
        try:
            moment = self._parse(text)
            if not 1000 <= moment.year <= 2200:
                raise ValueError
            is_local = moment.utcoffset() is None
            return moment.replace(tzinfo=zone or self._zone) if is_local else moment
        except (ValueError, ArithmeticError):
            raise Refusal(f"“{text[:40]}” is not a date.") from None

    def _parse(self, text: str) -> datetime:
        text = _NAMED_OFFSET.sub(r" \1", text[:200])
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
            if text.isdigit():
                return datetime.strptime(text, "%Y%m")  # noqa: DTZ007
            text = f"{text[:3]} {_YEARS.convertyear(int(text[4:]))}"
        if text.isdigit() and len(text) == 6:  # 240305 could be in any order.
            raise ValueError
        found = _THREE_NUMBERS.search(text)
        order = self._order_of(found) if found else ""
        if found and int(found[1 if order == "mdy" else 3]) > 12:
            raise ValueError
        # A text without a year takes the default's, and is refused as too early.
        return parser.parser(_YEARS).parse(
            text,
            default=datetime.min,  # noqa: DTZ901
            dayfirst=order == "dmy",
            yearfirst=order == "ymd",
            tzinfos=_zone_named,
        )

    def _order_of(self, found: re.Match[str]) -> str:
        given, short_year = self._table.options.date_order, len(found[4]) <= 2
        if given and (given != "ymd" or short_year):
            return given
        if short_year and self._year_first:
            return "ymd"
        if short_year and self._year_first is None:
            raise Ambiguous(
                f"The date “{found.string}” could have its year first or last. "
                "Say which (--date-order ymd, dmy or mdy)."
            )
        # Those who write 1.2.2024 mean February.
        either = "dmy" if int(found[1]) == int(found[3]) or found[2] == "." else ""
        if order := self._order or _order_shown(found) or either:
            return order
        raise Ambiguous(
            f"The date “{found.string}” could have its day or its month first. "
            "Say which (--date-order dmy or --date-order mdy)."
        )

    @cached_property
    def _days(self) -> list[re.Match[str]]:
        """Each different date of three numbers in these fields."""
        matches = map(_THREE_NUMBERS.search, self._table.values(*self._fields))
        return list({found[0]: found for found in matches if found}.values())

    @cached_property
    def _order(self) -> str:
        orders = set(map(_order_shown, self._days)) - {""}
        return orders.pop() if len(orders) == 1 else ""

    @cached_property
    def _year_first(self) -> bool | None:
        """None if there is no telling."""
        days = [day for day in self._days if len(day[4]) <= 2]
        if not days or any(len(d[1]) < 2 or int(d[3]) > 12 or int(d[4]) > 31 for d in days):
            return False
        shown = [int(day[1]) > 31 or len(day[4]) == 1 for day in days]
        if any(shown):
            return all(shown) or None  # One slip of the hand must not turn a column round.
        firsts, lasts = ([int(day[place]) for day in days] for place in (1, 4))
        # Years lie closer together than days do, and are recent. Hyphens suggest the ISO order.
        hyphens = days[0][2] == "-"
        closer = (max(lasts) - min(lasts)) - (max(firsts) - min(firsts))
        newer = min(firsts) - min(lasts) if max(firsts) <= timezone.now().year % 100 else 0
        doubt = (closer >= 0 or newer > 0) if hyphens else (closer > 0 or newer > 10)
        return None if doubt else False


def _order_shown(found: re.Match[str]) -> str:
    first, second = int(found[1]), int(found[3])
    return "dmy" if second <= 12 < first else "mdy" if first <= 12 < second else ""


def _zone_named(name: str | None, offset: int | None) -> tzinfo | None:
    if offset is not None:
        return tz.tzoffset(name, offset)
    if name and name not in _ZONES:
        raise ValueError
    return tz.gettz(_ZONES[name]) if name else None
