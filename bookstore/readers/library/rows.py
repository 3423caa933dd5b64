"""One row of an export, read into an entry."""

import math
import re
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from bookstore.catalog.isbn import isbn13_or_none, split_isbns
from bookstore.catalog.people import split_authors
from bookstore.core.clock import is_future
from bookstore.core.errors import Refusal
from bookstore.core.tables.dates import Dates
from bookstore.core.tables.errors import Ambiguous
from bookstore.core.tables.lists import split_words
from bookstore.core.tables.numbers import Numbers
from bookstore.core.tables.table import Record, Table
from bookstore.readers.library.entries import Entry
from bookstore.readers.library.layouts import Site
from bookstore.readers.library.shelves import Status, any_abandoned, status_of_shelves

_LONGEST_TEXT = 500
_MOST_OF_A_LIST = 10


class Row(NamedTuple):
    line: int
    entry: Entry
    remark: str
    added_at: datetime | None


class RowReader:
    def __init__(self, table: Table, site: Site) -> None:
        self._table, self._site = table, site
        self._dates = Dates(table, "rated_at", "status_at", "date_added", "date_started")
        self._numbers = Numbers(table, "rating")
        self._remarks: list[str] = []
        self._rounded = self._unshelved = 0

    def read(self, line: int, record: Record) -> Row:
        self._remarks = []
        isbns = (isbn13_or_none(i) for cell in record.all("isbn13") for i in split_isbns(cell))
        column = "book_id" if self._site == Site.GOODREADS else "goodreads_id"
        goodreads_id = re.fullmatch(r"(\d{1,20})(?:[.,]0+)?", record[column])
        year = re.fullmatch(r"(-?\d{1,4})(?:[.,]0+)?", record["year"])
        entry = Entry(
            title=title_of(record),
            authors=authors_of(record),
            year=int(year[1]) if year else None,
            isbns=list(dict.fromkeys(filter(None, isbns)))[:_MOST_OF_A_LIST],
            goodreads_id=goodreads_id[1] if goodreads_id else "",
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
        if entry.stars and entry.status in (Status.READING, Status.ABANDONED):
            self._remarks.append("It can count as liked only once you mark it as read.")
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
        if is_future(moment):  # It would outrank every rating given until then.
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

    def notes(self) -> list[str]:
        """What the reader should know about the rows read so far."""
        notes = {
            "Ratings rounded to the nearest half star, with quarters going up": self._rounded,
            "Books with no rating or date that count as read because you own them": self._unshelved,
        }
        return [f"{note}: {count:,}." for note, count in notes.items() if count]


def authors_of(record: Record) -> list[str]:
    cell = record["authors"] or record["primary_author"]
    return split_authors(cell[:_LONGEST_TEXT])[:_MOST_OF_A_LIST]


def title_of(record: Record) -> str:
    return " ".join(record["title"][:_LONGEST_TEXT].split())
