"""Reading each site's export into entries. Reviews and notes are not among the columns read."""

import math
import re
from collections import Counter
from datetime import datetime
from decimal import Decimal
from enum import StrEnum
from typing import IO, NamedTuple

from django.utils import timezone

from bookstore.catalog.isbn import isbn13_or_none, split_isbns
from bookstore.catalog.people import AuthorColumn
from bookstore.core.clock import is_future
from bookstore.core.errors import Refusal
from bookstore.core.tables.cells import Ambiguous
from bookstore.core.tables.columns import Field
from bookstore.core.tables.dates import Dates
from bookstore.core.tables.limits import MEGABYTE
from bookstore.core.tables.lists import split_words
from bookstore.core.tables.numbers import Numbers
from bookstore.core.tables.table import Record, Table, open_table
from bookstore.core.text import fold
from bookstore.readers.library.entries import Entry, LibraryReport, Line, RowResult
from bookstore.readers.models import ReadingStatus

Status = ReadingStatus.Status

MAX_BYTES = 20 * MEGABYTE
MAX_ROWS = 20_000
TOO_LARGE = f"The file is over {MAX_BYTES // MEGABYTE} MB, which is more than a library needs."
_LONGEST_TEXT = 500
_MOST_OF_A_LIST = 10

FIELDS = (
    Field("book_id"),  # Each site numbers books in its own way.
    Field("goodreads_id", ["goodreads key"]),
    Field("title"),
    Field("authors", ["author"]),
    Field("year", ["original publication year"]),
    Field("isbn13", ["isbn", "isbns", "isbn/uid"], repeats=True),
    Field("rating", ["my rating", "star rating", "stars"]),
    Field("rated_at", ["date read", "last date read", "finish date"]),
    Field("status", ["shelf"]),
    Field("date_added", ["entry date", "shelf date"]),
    Field("date_started", ["start date"]),
    *map(Field, ["exclusive_shelf", "bookshelves"]),  # Goodreads
    *map(Field, ["read_status", "dates_read"]),  # StoryGraph
    *map(Field, ["primary_author", "collections", "media"]),  # LibraryThing
    *map(Field, ["author_text", "shelf_name", "stopped_date", "review_published"]),  # BookWyrm
    *map(Field, ["status_at", "series", "volume", "last_volume"]),  # Grundy
)
_AUTHOR_FIELDS = ("authors", "primary_author", "author_text")
_DATE_FIELDS = ("rated_at", "status_at", "date_added", "stopped_date", "review_published")


class Site(StrEnum):
    GOODREADS = "Goodreads"
    STORYGRAPH = "StoryGraph"
    LIBRARYTHING = "LibraryThing"
    BOOKWYRM = "BookWyrm"
    GRUNDY = "Grundy"


_TELLING_COLUMNS = {
    Site.LIBRARYTHING: {"primary_author", "collections"},
    Site.GOODREADS: {"exclusive_shelf", "bookshelves"},
    Site.STORYGRAPH: {"read_status", "dates_read"},
    Site.BOOKWYRM: {"author_text"},
}
_NOT_A_BOOK = re.compile(r"dvd|blu.?ray|vhs|video|laserdisc|vinyl|music|game", re.IGNORECASE)

# Readers name their own shelves. The most telling meaning comes first.
_SHELF_MEANINGS = {
    Status.ABANDONED: re.compile(
        r"\b(?:dnf\w*|(?:(?:did|could)n ?t|never|not) finish\w*)\b"
        # These words name subjects too, as in "abandoned-places", so little else may be there.
        r"|^(?:(?:my|books?|i|started|but|and) )*"
        r"(?:(?:abandon(?:ed)?|unfinished|gave up|given up|stopped|dropped)\b ?)+"
        r"(?:(?:books?|reads?|reading|shelf|pile|on|it|for|now|in|\d+)\b ?)*$"
    ),
    Status.DISMISSED: re.compile(
        r"\b(?:not interested|(?:never|not) to read|(?:won ?t|will not) read)\b"
    ),
    Status.READING: re.compile(
        r"\b(?:currently (?:re ?)?(?:read|listen)\w*|paused|on hold)\b|^(?:re)?reading$"
    ),
    Status.WANT: re.compile(r"\b(?:to read|tbr|want\w*|wish ?list|to buy)\b"),
    Status.READ: re.compile(r"^(?:read|finished)\b"),
}
# A book on "unfinished-series" has usually been finished.
_ABOUT_OTHER_BOOKS = re.compile(r"\b(?:series|sequels?|authors?|trilog(?:y|ies)|sagas?)\b")
_LOVED = 4

_ROUNDED = "Ratings rounded to the nearest half star, with quarters going up"
_ONLY_OWNED = "Books with no rating or date that count as read because you own them"


class Row(NamedTuple):
    line: int
    entry: Entry
    remark: str
    added_at: datetime | None


def read_export(file: IO[bytes]) -> tuple[list[Row], LibraryReport]:
    """The usable rows in reading order, and a report that already accounts for the others."""
    if file.seek(0, 2) > MAX_BYTES:
        raise Refusal(TOO_LARGE)
    table = open_table(file, FIELDS, max_rows=MAX_ROWS)
    site = _site_of(table)
    cells, rows, report = _RowReader(table, site), [], LibraryReport(site)
    people = AuthorColumn(cell[:_LONGEST_TEXT] for cell in table.values(*_AUTHOR_FIELDS))
    for line, record in table.records():
        entry = _book_of(record, site, people)
        if _NOT_A_BOOK.search(record["media"]):
            report.lines.append(Line(line, entry.name, entry.author, RowResult.NOT_A_BOOK))
            continue
        try:
            rows.append(cells.read(line, record, entry))
        except Ambiguous as doubt:
            raise Refusal(
                f"Line {line}: {str(doubt).partition('. Say')[0]}. Nothing was imported. "
                "Use the file as it was downloaded, without saving it from a spreadsheet."
            ) from None
        except Refusal as cause:
            report.lines.append(
                Line(line, entry.name, entry.author, RowResult.UNREADABLE, remark=str(cause))
            )
    for line, why in table.malformed.items():
        report.lines.append(Line(line, "", "", RowResult.UNREADABLE, remark=why))
    if not rows and not report.lines:
        raise Refusal("The file has a header but no books.")
    report.notes = [f"{note}: {count:,}." for note, count in cells.notes.items()]
    dates = (row.entry.status_at if site == Site.GRUNDY else row.added_at for row in rows)
    export_date = max(filter(None, dates), default=None)
    for row in rows:
        row.entry.export_date = export_date
    # Dates give the reader's order. Among undated books, it is the order of adding them.
    now = timezone.now()
    return sorted(rows, key=lambda row: (row.added_at or now, row.line)), report


def _site_of(table: Table) -> Site:
    has = table.columns.keys()
    names_books = has & {"title", "book_id", "isbn13"}
    opinions = has & {"rating", "status", "read_status", "exclusive_shelf", "collections"}
    if not names_books or not opinions:
        raise Refusal(
            "This is not an export from Goodreads, StoryGraph, LibraryThing, BookWyrm or this "
            f"shop: it has no column for {'a rating or a shelf' if names_books else 'a title'}."
        )
    return next((site for site, columns in _TELLING_COLUMNS.items() if has & columns), Site.GRUNDY)


def _book_of(record: Record, site: Site, people: AuthorColumn) -> Entry:
    """What the row says of which book it is."""
    authors = next(filter(None, (record[name] for name in _AUTHOR_FIELDS)), "")[:_LONGEST_TEXT]
    isbns = (isbn13_or_none(i) for cell in record.all("isbn13") for i in split_isbns(cell))
    goodreads_id = record["book_id" if site == Site.GOODREADS else "goodreads_id"]
    id_digits = re.fullmatch(r"(\d{1,20})(?:[.,]0+)?", goodreads_id)
    year = re.fullmatch(r"(-?\d{1,4})(?:[.,]0+)?", record["year"])
    entry = Entry(
        title=" ".join(record["title"][:_LONGEST_TEXT].split()),
        authors=people.split(authors)[:_MOST_OF_A_LIST],
        year=int(year[1]) if year else None,
        isbns=list(dict.fromkeys(filter(None, isbns)))[:_MOST_OF_A_LIST],
        goodreads_id=id_digits[1] if id_digits else "",
        site=site.value,
    )
    if site == Site.GRUNDY:
        entry.book_id, entry.series = record["book_id"][:100], record["series"][:_LONGEST_TEXT]
        entry.volume, entry.last_volume = _volume(record["volume"]), _volume(record["last_volume"])
    return entry


def _volume(text: str) -> float | None:
    return float(text.replace(",", ".")) if re.fullmatch(r"\d{1,6}(?:[.,]\d+)?", text) else None


class _RowReader:
    """Reads what the reader made of each book."""

    def __init__(self, table: Table, site: Site) -> None:
        self._table, self._site = table, site
        self._dates = Dates(table, *_DATE_FIELDS, "date_started")
        self._numbers = Numbers(table, "rating")
        self._remarks: list[str] = []
        self.notes: Counter[str] = Counter()

    def read(self, line: int, record: Record, entry: Entry) -> Row:
        self._remarks = []
        if not (entry.title or entry.isbns or entry.goodreads_id or entry.book_id):
            raise Refusal("It has no title, ISBN or id.")
        entry.stars = self._stars(record["rating"])
        read_at, status_at, added_at, stopped_at, reviewed_at = (
            self._date(record[name]) for name in _DATE_FIELDS
        )
        entry.rated_at = (read_at or reviewed_at) if entry.stars else None
        entry.status = self._status(record, entry.stars, read_at)
        if "status_at" in self._table.columns:
            entry.status_at = status_at
        else:  # The day on which an old favourite was typed in says nothing of when it was read.
            entry.status_at = read_at if entry.status == Status.READ else stopped_at or added_at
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
            self.notes[_ROUNDED] += 1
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

    def _status(self, record: Record, stars: float | None, read_at: datetime | None) -> str:
        shelf = record["exclusive_shelf"] or record["read_status"] or record["status"]
        if self._site == Site.GRUNDY:
            return shelf if shelf in Status.values else _meaning([shelf])
        status = _meaning([shelf, record["shelf_name"], *split_words(record["collections"])])
        # Goodreads has every book on one of three shelves, so people mark an unfinished one as
        # read and tag it. They also leave the tag on when they go back and love it.
        tagged = _meaning(split_words(record["bookshelves"])) == Status.ABANDONED
        if tagged and status in ("", Status.READ) and (stars or 0) < _LOVED:
            return Status.ABANDONED.value
        if status:
            return status
        if record["stopped_date"] and not read_at:
            return Status.ABANDONED.value
        if stars or read_at:
            return Status.READ.value
        if record["date_started"].strip("[] "):
            return Status.READING.value
        if self._site == Site.LIBRARYTHING:
            self.notes[_ONLY_OWNED] += 1
            return Status.READ.value
        return Status.WANT.value if shelf or record["bookshelves"] else ""


def _meaning(shelves: list[str]) -> str:
    """The status that the most telling of them stands for, or "" if none says anything."""
    names = [name for name in map(fold, shelves) if name and not _ABOUT_OTHER_BOOKS.search(name)]
    meant = (status for status, words in _SHELF_MEANINGS.items() if any(map(words.search, names)))
    return str(next(meant, ""))
