"""A row of an export, reduced to what the shop may keep, and the report of what became of it."""

import hashlib
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from django.db import models

from bookstore.catalog.works import Work
from bookstore.core.text import name_key

_DATES = ("rated_at", "status_at", "export_date")


@dataclass
class Entry:
    title: str
    authors: list[str] = field(default_factory=list)
    year: int | None = None  # Of first publication, not of the reader's edition.
    isbns: list[str] = field(default_factory=list)
    goodreads_id: str = ""
    book_id: str = ""
    series: str = ""  # Other sites put these three in the title.
    volume: float | None = None
    last_volume: float | None = None
    stars: float | None = None
    rated_at: datetime | None = None
    status: str = ""
    status_at: datetime | None = None
    site: str = ""
    export_date: datetime | None = None  # Files have none: it is when their last book was added.

    @property
    def name(self) -> str:
        name = self.title or "".join(self.isbns[:1]) or self.book_id or self.goodreads_id
        volumes = "-".join(f"{n:g}" for n in (self.volume, self.last_volume) if n is not None)
        place = ", ".join(filter(None, (self.series, volumes and f"#{volumes}")))
        return f"{name} ({place})" if place else name

    @property
    def author(self) -> str:
        return "".join(self.authors[:1])

    @property
    def key(self) -> str:
        return _key(self.name, self.author)

    @property
    def work(self) -> Work:
        place = self.series, self.volume, self.last_volume
        return Work.of(self.title, self.authors, self.year, *place)

    @property
    def clues(self) -> str:
        """A book can match only if it has one of these lines as a title, surname or id."""
        work, ids = self.work, (*self.isbns, self.goodreads_id, self.book_id)
        return "\n".join(filter(None, (*sorted(work.title_keys), *work.surnames, *ids)))

    @property
    def weight(self) -> tuple[bool, bool, float]:
        """Of several rows for one book, the greatest speaks for it: rated, opened, latest."""
        moment = self.rated_at or self.status_at
        return self.stars is not None, self.status != "want", moment.timestamp() if moment else 0

    def as_json(self) -> dict[str, Any]:
        values = vars(self)
        return values | {name: values[name].isoformat() for name in _DATES if values[name]}

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> "Entry":
        dates = {name: datetime.fromisoformat(values[name]) for name in _DATES if values.get(name)}
        fields: dict[str, Any] = values | dates
        return cls(**fields)


def _key(name: str, author: str) -> str:
    """The same for a book in the reader's next export, whatever they make of it by then."""
    text = f"{name.casefold()}\n{name_key(author)}"
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()


class RowResult(models.TextChoices):
    """It includes each state of a kept row."""

    ADDED = "added", "Added to your books"
    UPDATED = "updated", "Updated"
    UNCHANGED = "unchanged", "Already here"
    LEFT = "newer", "Left as it is here"
    REPEATED = "repeated", "The same book as another row"
    DOUBTFUL = "doubtful", "Needs your choice"
    LIKELY = "likely", "Matched when a likely book arrived"
    PICKED = "picked", "Chosen by you"
    SKIPPED = "skipped", "Skipped by you"
    WAITING = "waiting", "Kept until the shop has the book"
    ARRIVED = "arrived", "Found when the book arrived"
    NOT_A_BOOK = "not-a-book", "Not a book"
    UNREADABLE = "unreadable", "Could not be read"


class Line(NamedTuple):
    number: int
    title: str
    author: str
    result: str
    book_id: int | None = None
    remark: str = ""

    @property
    def key(self) -> str:
        return _key(self.title, self.author)


@dataclass
class LibraryReport:
    site: str
    lines: list[Line] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def counts(self) -> dict[RowResult, int]:
        counted = Counter(line.result for line in self.lines)
        return {result: counted[result] for result in RowResult if counted[result]}
