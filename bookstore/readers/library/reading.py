"""An export, read into entries."""

import math
import re
from datetime import datetime
from decimal import Decimal
from typing import IO, NamedTuple

from django.utils import timezone

from bookstore.catalog.isbn import isbn13_or_none, split_isbns
from bookstore.catalog.people import split_authors
from bookstore.core.errors import Refusal
from bookstore.core.tables.dates import Dates
from bookstore.core.tables.errors import Ambiguous
from bookstore.core.tables.limits import MEGABYTE
from bookstore.core.tables.lists import split_words
from bookstore.core.tables.numbers import Numbers
from bookstore.core.tables.table import Record, Table, open_table
from bookstore.readers.library.entries import Entry
from bookstore.readers.library.layouts import FIELDS, Site, site_of
from bookstore.readers.library.report import Line, Outcome, Report
from bookstore.readers.library.shelves import Status, any_abandoned, status_of_shelves

MAX_BYTES = 20 * MEGABYTE
MAX_ROWS = 20_000
TOO_LARGE = f"The file is over {MAX_BYTES // MEGABYTE} MB, which is more than a library needs."
_LONGEST_TEXT = 500
_MOST_OF_A_LIST = 10
_NOT_A_BOOK = re.compile(r"dvd|blu.?ray|vhs|video|laserdisc|vinyl|music|game", re.IGNORECASE)


class Row(NamedTuple):
    line: int
    entry: Entry
    remark: str
    added_at: datetime | None


def read_export(file: IO[bytes]) -> tuple[list[Row], Report]:
    """The usable rows in reading order, and a report that already accounts for the others."""
    if file.seek(0, 2) > MAX_BYTES:
        raise Refusal(TOO_LARGE)
    return _Export(open_table(file, FIELDS, max_rows=MAX_ROWS)).read()


class _Export:
    def __init__(self, table: Table) -> None:
        self._table, self._site = table, site_of(table)
        self._dates = Dates(table, "rated_at", "status_at", "date_added", "date_started")
        self._numbers = Numbers(table, "rating")
        self._now = timezone.now()
        self._remarks: list[str] = []
        self._rounded = self._unshelved = 0

    def read(self) -> tuple[list[Row], Report]:
        rows, report = [], Report(self._site)
        for line, record in self._table.records():
            named = (record["title"][:_LONGEST_TEXT], "".join(_authors(record)[:1]))
            if _NOT_A_BOOK.search(record["media"]):
                report.lines.append(Line(line, *named, Outcome.NOT_A_BOOK))
                continue
            try:
                rows.append(self._row(line, record))
            except Ambiguous as doubt:
                raise Refusal(
                    f"Line {line}: {str(doubt).partition('. Say')[0]}. Nothing was imported. "
                    "Use the file as it was downloaded, without saving it from a spreadsheet."
                ) from None
            except Refusal as cause:
                report.lines.append(Line(line, *named, Outcome.UNREADABLE, remark=str(cause)))
        for line, why in self._table.malformed.items():
            report.lines.append(Line(line, "", "", Outcome.UNREADABLE, remark=why))
        if not rows and not report.lines:
            raise Refusal("The file has a header but no books.")
        report.notes = self._notes()
        # Dates give the reader's order. Among undated books, it is the order of adding them.
        return sorted(rows, key=lambda row: (row.added_at or self._now, row.line)), report

    def _row(self, line: int, record: Record) -> Row:
        self._remarks = []
        isbns = (isbn13_or_none(i) for cell in record.all("isbn13") for i in split_isbns(cell))
        goodreads_id = record["book_id" if self._site == Site.GOODREADS else "goodreads_id"]
        year = re.fullmatch(r"(-?\d{1,4})(?:[.,]0+)?", record["year"])
        entry = Entry(
            title=record["title"][:_LONGEST_TEXT],
            authors=_authors(record),
            year=int(year[1]) if year else None,
            isbns=list(dict.fromkeys(filter(None, isbns)))[:_MOST_OF_A_LIST],
            goodreads_id=goodreads_id.removesuffix(".0")[:100],
            book_id=record["book_id"][:100] if self._site == Site.GRUNDY else "",
        )
        if not (entry.title or entry.isbns or entry.goodreads_id or entry.book_id):
            raise Refusal("It has no title, ISBN or id.")
        entry.stars = self._stars(record["rating"])
        read_at, added_at = self._date(record["rated_at"]), self._date(record["date_added"])
        entry.rated_at = read_at if entry.stars else None
        entry.status = self._status(record, has_been_read=bool(entry.stars or read_at))
        if "status_at" in self._table.columns:
            entry.status_at = self._date(record["status_at"])
        else:  # The day on which an old favourite was typed in says nothing of when it was read.
            entry.status_at = read_at if entry.status == Status.READ else added_at
        if not entry.stars and not entry.status:
            raise Refusal("It has neither a rating nor a shelf.")
        return Row(line, entry, " ".join(self._remarks), added_at)

    def _stars(self, text: str) -> float | None:
        given = self._numbers.read(text, "rating") if text else Decimal(0)
        if not 0 <= given <= 5:
            raise Refusal(f"The rating “{text}” is not between 0 and 5.")
        stars = max(math.floor(given * 2 + Decimal("0.5")) / 2, 0.5) if given else None
        if stars and stars != given:
            self._rounded += 1
            self._remarks.append(f"{float(given):g} stars became {stars:g}.")
        return stars

    def _date(self, text: str) -> datetime | None:
        """A date that is wrong costs the row its place in the order, and nothing more."""
        if not (text := text.strip("[] ")):
            return None
        try:
            moment = self._dates.read(text)
        except Ambiguous:
            raise
        except Refusal as cause:
            self._remarks.append(f"{cause} It was left out.")
            return None
        if moment > self._now:  # It would outrank every rating given until then.
            self._remarks.append(f"The date “{text}” is in the future. It was left out.")
            return None
        return moment

    def _status(self, record: Record, *, has_been_read: bool) -> str:
        shelf = record["exclusive_shelf"] or record["status"]
        if self._site == Site.GRUNDY:
            return shelf if shelf in Status.values else status_of_shelves([shelf])
        status = status_of_shelves([shelf, *split_words(record["collections"])])
        if status in ("", Status.READ) and any_abandoned(split_words(record["bookshelves"])):
            return Status.ABANDONED.value
        if status or has_been_read:
            return status or Status.READ.value
        if self._site != Site.LIBRARYTHING:
            return Status.WANT.value
        if record["date_started"].strip("[] "):
            return Status.READING.value
        self._unshelved += 1
        return Status.READ.value

    def _notes(self) -> list[str]:
        notes = {
            "Ratings rounded to the nearest half star, with quarters going up": self._rounded,
            "Books with no rating or date that count as read because you own them": self._unshelved,
        }
        return [f"{note}: {count:,}." for note, count in notes.items() if count]


def _authors(record: Record) -> list[str]:
    cell = record["authors"] or record["primary_author"]
    return split_authors(cell[:_LONGEST_TEXT])[:_MOST_OF_A_LIST]
