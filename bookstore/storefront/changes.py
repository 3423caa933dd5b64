"""One change to an opinion, as buttons and cookies spell it: "12:stars:4.5" or "12:status:want"."""

import re
from dataclasses import dataclass

from bookstore.core.errors import Refusal
from bookstore.readers.models import HALF_STARS, Reader, ReadingStatus, Source
from bookstore.readers.ratings import clear_rating, rate_book
from bookstore.readers.statuses import clear_status, set_status

_SPELLING = re.compile(
    r"(?P<book>\d{1,18}):(?:stars:(?P<stars>\d(?:\.\d)?)|status:(?P<status>\w*))",
    re.ASCII,
)


@dataclass(frozen=True)
class Change:
    """Either `stars` or `status` is set. Nought stars, or an empty status, clears it."""

    book_id: int
    stars: float | None = None
    status: str | None = None

    @classmethod
    def parse(cls, text: str) -> "Change":
        match = _SPELLING.fullmatch(text)
        if not match or match["status"] not in [None, "", *ReadingStatus.Status.values]:
            raise Refusal("That is not a rating or a reading status.")
        if match["stars"] is None:
            return cls(int(match["book"]), status=match["status"])
        if float(match["stars"]) not in [0, *HALF_STARS]:
            raise Refusal("A rating is from 0.5 to 5 stars, in halves.")
        return cls(int(match["book"]), stars=float(match["stars"]))

    def __str__(self) -> str:
        if self.stars is None:
            return f"{self.subject}:{self.status}"
        return f"{self.subject}:{self.stars:g}"

    @property
    def subject(self) -> str:
        """A later change with the same subject replaces this one."""
        return f"{self.book_id}:{'status' if self.stars is None else 'stars'}"

    @property
    def clears(self) -> bool:
        return not self.stars and not self.status

    def ends(self, status: str | None) -> bool:
        """Whether this takes its book off that list, without being a change of status."""
        return bool(self.stars) and status in ReadingStatus.UNTIL_RATED

    def describe(self, title: str) -> str:
        if self.stars:
            return f"You gave {title} {self.stars:g} star{'' if self.stars == 1 else 's'}."
        if self.status == ReadingStatus.Status.DISMISSED:
            return f"We will not suggest {title} again."
        if self.status:
            return f"{title} is on your “{ReadingStatus.Status(self.status).label}” list."
        return f"{title} is {'off that list' if self.stars is None else 'no longer rated'}."


def save_change(*, reader: Reader, change: Change, source: Source) -> None:
    book_id = change.book_id
    if change.stars:
        rate_book(reader=reader, book_id=book_id, stars=change.stars, source=source)
    elif change.status:
        set_status(reader=reader, book_id=book_id, status=change.status, source=source)
    elif change.stars is None:
        clear_status(reader=reader, book_id=book_id)
    else:
        clear_rating(reader=reader, book_id=book_id)
