"""The kinds of shelf, and the names by which links and counts know them."""

import re
from enum import StrEnum
from typing import NamedTuple


class ShelfKind(StrEnum):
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
    "hybrid": ShelfKind.FOR_YOU,
    "item": ShelfKind.ITEM_BASED,
    "user": ShelfKind.USER_BASED,
    "content": ShelfKind.CONTENT_BASED,
    "popular": ShelfKind.POPULAR,
    "trending": ShelfKind.TRENDING,
    "new": ShelfKind.NEW,
}
SIMILAR_KINDS = {
    "blend": ShelfKind.SIMILAR,
    "readers": ShelfKind.ALSO_LIKED,
    "content": ShelfKind.SIMILAR_CONTENT,
    "bought_together": ShelfKind.BOUGHT_TOGETHER,
}
ABOUT_A_BOOK = frozenset({ShelfKind.BECAUSE, *SIMILAR_KINDS.values()})
_WITH_SUBJECT = ABOUT_A_BOOK | {ShelfKind.TOP_IN_GENRE, ShelfKind.STAFF}
_SPELLING = re.compile(r"([a-z-]+?)(?:-([1-9][0-9]{0,17}))?")


class ShelfKey(NamedTuple):
    kind: ShelfKind
    subject_id: int = 0

    def __str__(self) -> str:
        """As in an address: "trending", "because-42"."""
        return f"{self.kind}-{self.subject_id}" if self.subject_id else self.kind.value

    @classmethod
    def parse(cls, text: str) -> "ShelfKey":
        """Undoes `str`. Raises ValueError for anything else."""
        match = _SPELLING.fullmatch(text)
        if not match or (ShelfKind(match[1]) in _WITH_SUBJECT) != bool(match[2]):
            raise ValueError(f"{text!r} names no shelf")
        return cls(ShelfKind(match[1]), int(match[2] or 0))

    @classmethod
    def of_strategy(cls, strategy: str) -> "ShelfKey":
        return cls(STRATEGY_KINDS[strategy])

    @property
    def family(self) -> str:
        """What it is counted under: each staff shelf by itself, the others by their kind."""
        return str(self) if self.kind == ShelfKind.STAFF else self.kind.value
