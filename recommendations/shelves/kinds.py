"""Every kind of shelf, one entry each, and the keys by which links and counts know them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from typing import NamedTuple, Self

from recommendations.engine.fallback import Fallback
from recommendations.engine.picks import Pick, Reason, ReasonKind
from recommendations.engine.recommender import Recommender
from recommendations.shelves import discover
from recommendations.shelves.merchandising import on_staff_shelf, pinned_to
from recommendations.shelves.wording import because_title

# A method of Recommender or Fallback. It is given `limit`, `shown`, `avoid` and any subject.
Source = Callable[..., list[Pick]]
# From the subject's name and the picks' reasons, a more exact title or None.
Heading = Callable[[str, Sequence[Reason]], str | None]

_SHOP_WIDE = frozenset({ReasonKind.POPULAR, ReasonKind.TOP_RATED, ReasonKind.CATALOGUE})


class Subject(StrEnum):
    """What the number in a key stands for. A source is given it under this name."""

    BOOK = "book_id"
    GENRE = "genre_id"
    STAFF_SHELF = "shelf_id"


@dataclass(frozen=True)
class Definition:
    title: str
    engine: Source | None = None
    fallback: Source | None = None  # While no model knows the shop, or the subject.
    subject: Subject | None = None
    staff_choice: Callable[[int], list[int]] | None = None  # The books that lead it, by subject.
    heading: Heading | None = None  # A title must claim no more than the reasons beneath it.
    personal_title: bool = False  # It is untrue of the popular books that top the shelf up.
    takes_wish: bool = False  # Its sources are given the `wish` too.

    def is_only_popular(self, picks: Sequence[Pick]) -> bool:
        return self.personal_title and all(pick.reason.kind in _SHOP_WIDE for pick in picks)


def _strategy(name: str) -> Source:
    return partial(Recommender.recommend, strategy=name)


def _personal(title: str, engine: Source) -> Definition:
    return Definition(title, engine, Fallback.popular, personal_title=True)


def _if_all(kind: ReasonKind, title: str) -> Heading:
    return lambda _, reasons: title if {reason.kind for reason in reasons} == {kind} else None


class ShelfKind(StrEnum):
    definition: Definition

    def __new__(cls, key: str, definition: Definition) -> Self:
        kind = str.__new__(cls, key)
        kind._value_, kind.definition = key, definition
        return kind

    # fmt: off
    FOR_YOU = "for-you", Definition("For you", _strategy("hybrid"), Fallback.popular)
    FOR_BASKET = "for-basket", Definition("For a basket", _strategy("hybrid"), Fallback.popular)
    ITEM_BASED = "item", _personal("Like the books you rated", _strategy("item"))
    USER_BASED = "user", _personal("From readers who rate as you do", _strategy("user"))
    CONTENT_BASED = "content", _personal("On subjects you like", _strategy("content"))
    POPULAR = "popular", Definition("Popular", _strategy("popular"), Fallback.popular)
    POPULAR_WITH_AGE = "popular-with-age", _personal(
        "Popular with readers your age", partial(Recommender.popular, group="age")
    )
    POPULAR_IN_REGION = "popular-in-region", _personal(
        "Popular in your region", partial(Recommender.popular, group="region")
    )
    TRENDING = "trending", Definition(
        "Trending now",
        _strategy("trending"),
        heading=_if_all(ReasonKind.POPULAR, "Most recently popular"),
    )
    NEW = "new", Definition("New arrivals", _strategy("new"), Fallback.new)
    CONTINUE_SERIES = "continue-series", Definition(
        "Continue the series", Recommender.continue_series
    )
    MORE_FROM_AUTHORS = "more-from-authors", Definition(
        "More from authors you like", Recommender.more_from_authors
    )
    READERS_LIKE_YOU = "readers-like-you", Definition(
        "Readers like you", Recommender.readers_like_you
    )
    ONBOARDING = "onboarding", Definition(
        "Have you read any of these?", Recommender.onboarding, Fallback.popular
    )
    DISCOVER = "discover", Definition(
        "For your wish", discover.from_model, discover.before_any_model, takes_wish=True
    )
    TOP_IN_GENRE = "top-in-genre", Definition(
        "Top in your genres",
        Recommender.popular,
        Fallback.popular,
        Subject.GENRE,
        heading=lambda genre, _: genre and f"Top in {genre}",
    )
    STAFF = "staff", Definition(
        "Staff picks",
        subject=Subject.STAFF_SHELF,
        staff_choice=on_staff_shelf,
        heading=lambda its_own, _: its_own,
    )
    BECAUSE = "because", Definition(
        "Books like one of yours",
        Recommender.because_you_liked,
        subject=Subject.BOOK,
        heading=because_title,
    )
    SIMILAR = "similar", Definition(
        "Similar books",
        partial(Recommender.similar, kind="blend"),
        Fallback.similar,
        Subject.BOOK,
        staff_choice=pinned_to,
    )
    ALSO_LIKED = "also-liked", Definition(
        "Readers also liked",
        partial(Recommender.similar, kind="readers"),
        subject=Subject.BOOK,
        staff_choice=pinned_to,
        heading=_if_all(ReasonKind.STAFF_PICK, "Our staff suggest"),
    )
    SIMILAR_CONTENT = "similar-content", Definition(
        "Similar in content",
        partial(Recommender.similar, kind="content"),
        Fallback.similar,
        Subject.BOOK,
    )
    BOUGHT_TOGETHER = "bought-together", Definition(
        "Bought together",
        partial(Recommender.similar, kind="bought_together"),
        subject=Subject.BOOK,
        heading=_if_all(ReasonKind.BORROWED_TOGETHER, "Borrowed together"),
    )
    # fmt: on


# The shelves that the API and exports also know as a `strategy`.
STRATEGY_KINDS = {
    "hybrid": ShelfKind.FOR_YOU,
    "item": ShelfKind.ITEM_BASED,
    "user": ShelfKind.USER_BASED,
    "content": ShelfKind.CONTENT_BASED,
    "popular": ShelfKind.POPULAR,
    "trending": ShelfKind.TRENDING,
    "new": ShelfKind.NEW,
}
_KINDS = {kind.value: kind for kind in ShelfKind}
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
        kind = _KINDS.get(match[1]) if match else None
        if not (match and kind) or bool(kind.definition.subject) != bool(match[2]):
            raise ValueError(f"{text!r} names no shelf")
        return cls(kind, int(match[2] or 0))

    @classmethod
    def of_strategy(cls, strategy: str) -> "ShelfKey":
        return cls(STRATEGY_KINDS[strategy])

    @property
    def subject(self) -> Subject | None:
        return self.kind.definition.subject

    @property
    def family(self) -> str:
        """What it is counted under: each staff shelf by itself, the others by their kind."""
        return str(self) if self.subject == Subject.STAFF_SHELF else self.kind.value
