"""One row of a reader's export, reduced to what the shop may keep."""

import hashlib
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from bookstore.catalog.people import surname_key
from bookstore.catalog.titles import split_title, title_key
from bookstore.core.text import name_key

_DATES = ("rated_at", "status_at")


@dataclass
class Entry:
    title: str
    authors: list[str] = field(default_factory=list)
    year: int | None = None  # Of first publication, not of the reader's edition.
    isbns: list[str] = field(default_factory=list)
    goodreads_id: str = ""
    book_id: str = ""
    stars: float | None = None
    rated_at: datetime | None = None
    status: str = ""
    status_at: datetime | None = None

    @property
    def name(self) -> str:
        return self.title or "".join(self.isbns[:1]) or self.book_id or self.goodreads_id

    @property
    def key(self) -> str:
        """The same for this book in the reader's next export, whatever they make of it by then."""
        parts: list[object] = [self.book_id, self.isbns, self.goodreads_id]
        if self.title:
            volumes = split_title(self.title)[2:]
            parts = [title_key(self.title), volumes, [name_key(name) for name in self.authors[:1]]]
        return hashlib.blake2b(repr(parts).encode(), digest_size=16).hexdigest()

    @property
    def clues(self) -> list[str]:
        """A book can match only if it has one of these as a title, surname or id."""
        names = map(surname_key, self.authors)
        ids = (*self.isbns, self.goodreads_id, self.book_id)
        return list(filter(None, (title_key(self.title), *names, *ids)))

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
        dates = {name: datetime.fromisoformat(values[name]) for name in _DATES if values[name]}
        fields: dict[str, Any] = values | dates
        return cls(**fields)
