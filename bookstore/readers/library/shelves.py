"""What the shelves of other sites, and those that readers name themselves, mean here."""

import re

from bookstore.core.text import fold
from bookstore.readers.models import ReadingStatus

Status = ReadingStatus.Status

_ABANDONED = re.compile(
    r"\b(?:dnf\w*|abandon\w*|unfinished|gave up|given up|stopped|dropped"
    r"|(?:did not|didnt|could not|couldnt|never|not) finish\w*)\b"
)
_MEANINGS = {
    Status.ABANDONED: _ABANDONED,
    Status.DISMISSED: re.compile(
        r"\b(?:not interested|(?:never|not) to read|(?:wont|will not) read)\b"
    ),
    Status.READING: re.compile(r"\b(?:currently|paused|on hold)\b|^(?:re)?reading$"),
    Status.WANT: re.compile(r"\b(?:to read|tbr|want\w*|wish ?list|to buy)\b"),
    Status.READ: re.compile(r"^(?:read|finished)\b"),
}


def status_of_shelves(shelves: list[str]) -> str:
    """The most telling of them, or "" if none says anything."""
    names = [fold(shelf) for shelf in shelves]
    meant = (status for status, words in _MEANINGS.items() if any(map(words.search, names)))
    return str(next(meant, ""))


def any_abandoned(shelves: list[str]) -> bool:
    return any(_ABANDONED.search(fold(shelf)) for shelf in shelves)
