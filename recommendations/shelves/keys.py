"""The kinds of shelf, and the names by which links and counts know them."""

import re
from enum import StrEnum
from typing import NamedTuple


class Kind(StrEnum):
    FOR_YOU = "for-you"
    ITEM_BASED = "item"
    USER_BASED = "user"
    CONTENT_BASED = "content"
    POPULAR = "popular"
    POPULAR_WITH_AGE = "popular-with-age"
    POPULAR_IN_REGION = "popular-in-region"
    TRENDING = "trending"
    NEW = "new"
    CONTINUE_SERIES = "continue-series"
    MORE_FROM_AUTHORS = "more-from-authors"
    READERS_LIKE_YOU = "readers-like-you"
    ONBOARDING = "onboarding"
    # These have a subject: a genre, a staff shelf, and then books.
    TOP_IN_GENRE = "top-in-genre"
    STAFF = "staff"
    BECAUSE = "because"
    SIMILAR = "similar"
    ALSO_LIKED = "also-liked"
    SIMILAR_CONTENT = "similar-content"
    BOUGHT_TOGETHER = "bought-together"


STRATEGY_KINDS = {
    "hybrid": Kind.FOR_YOU,
    "item": Kind.ITEM_BASED,
    "user": Kind.USER_BASED,
    "content": Kind.CONTENT_BASED,
    "popular": Kind.POPULAR,
    "trending": Kind.TRENDING,
    "new": Kind.NEW,
}
SIMILAR_KINDS = {
    "blend": Kind.SIMILAR,
    "readers": Kind.ALSO_LIKED,
    "content": Kind.SIMILAR_CONTENT,
    "bought_together": Kind.BOUGHT_TOGETHER,
}
ABOUT_A_BOOK = frozenset({Kind.BECAUSE, *SIMILAR_KINDS.values()})
_WITH_SUBJECT = ABOUT_A_BOOK | {Kind.TOP_IN_GENRE, Kind.STAFF}
_SPELLING = re.compile(r"([a-z-]+?)(?:-([1-9][0-9]{0,17}))?")


class ShelfKey(NamedTuple):
    kind: Kind
    subject_id: int = 0

    def __str__(self) -> str:
        """As in an address: "trending", "because-42"."""
        return f"{self.kind}-{self.subject_id}" if self.subject_id else self.kind.value

    @classmethod
    def parse(cls, text: str) -> "ShelfKey":
        """Undoes `str`. Raises ValueError for anything else."""
        match = _SPELLING.fullmatch(text)
        if not match or (Kind(match[1]) in _WITH_SUBJECT) != bool(match[2]):
            raise ValueError(f"{text!r} names no shelf")
        return cls(Kind(match[1]), int(match[2] or 0))

    @classmethod
    def of_strategy(cls, strategy: str) -> "ShelfKey":
        return cls(STRATEGY_KINDS[strategy])

    @property
    def family(self) -> str:
        """What it is counted under: each staff shelf by itself, the others by their kind."""
        return str(self) if self.kind == Kind.STAFF else self.kind.value
