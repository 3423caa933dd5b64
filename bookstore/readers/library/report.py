"""What became of every row of an export."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.db import models


class Outcome(models.TextChoices):
    ADDED = "added", "Added to your books"
    UPDATED = "updated", "Updated"
    UNCHANGED = "unchanged", "Already here"
    NEWER_HERE = "newer", "Left alone: what you said here is newer"
    REPEATED = "repeated", "The same book as another row"
    DOUBTFUL = "doubtful", "Needed your choice"
    WAITING = "waiting", "Kept until the shop has the book"
    NOT_A_BOOK = "not-a-book", "Not a book"
    UNREADABLE = "unreadable", "Could not be read"


class Line(NamedTuple):
    number: int
    title: str
    author: str
    outcome: str
    book_id: int | None = None
    remark: str = ""


@dataclass
class Report:
    site: str
    lines: list[Line] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def counts(self) -> dict[Outcome, int]:
        counted = Counter(line.outcome for line in self.lines)
        return {outcome: counted[outcome] for outcome in Outcome if counted[outcome]}

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> "Report":
        return cls(values["site"], [Line(*line) for line in values["lines"]], values["notes"])
