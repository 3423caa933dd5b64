"""What the engine is given. Every id is a database key; times are seconds since the epoch."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray


class Signal(IntEnum):
    """What a reader did with a book."""

    RATED = 0
    BOUGHT = 1
    BORROWED = 2
    WANTED = 3
    READING = 4
    READ = 5
    ABANDONED = 6
    DISMISSED = 7
    VIEWED = 8


@dataclass(frozen=True)
class Books:
    """The catalogue, one entry a book in every field, in ascending order of id."""

    ids: NDArray[np.int64]
    titles: Sequence[str]
    descriptions: Sequence[str]  # Plain text.
    keywords: Sequence[Sequence[str]]
    languages: Sequence[str]  # "" when unknown.
    author_ids: Sequence[Sequence[int]]  # Those to recommend by, in the title page's order.
    genre_ids: Sequence[Sequence[int]]  # The main genre first.
    series_ids: NDArray[np.int64]  # 0 outside a series.
    volumes: NDArray[np.float32]  # NaN when unnumbered.
    last_volumes: NDArray[np.float32]  # NaN unless the book is a box set.
    any_order: NDArray[np.bool_]  # Staff marked the book's series as readable in any order.
    years: NDArray[np.float32]  # NaN when unknown.
    arrivals: NDArray[np.float64]  # When it was received or published; NaN when unknown.
    # These may be left out.
    tags: Sequence[Sequence[str]] = ()  # Readers' own labels: matched, never shown.
    contributor_ids: Sequence[Sequence[int]] = ()  # All whom a reader can mute, translators too.
    pages: NDArray[np.float32] = field(default_factory=lambda: np.zeros(0, np.float32))  # Or NaN.
    # (books, dimensions), of any length. Zeros for a book that has none; no columns if none has.
    text_vectors: NDArray[np.int8] = field(default_factory=lambda: np.zeros((0, 0), np.int8))
    text_model: str = ""  # What made them.

    def __post_init__(self) -> None:
        if not len(self.pages):
            object.__setattr__(self, "pages", np.full(len(self.ids), np.nan, np.float32))
        if not len(self.text_vectors):
            object.__setattr__(self, "text_vectors", np.zeros((len(self.ids), 0), np.int8))


@dataclass(frozen=True)
class Activity:
    """Ratings, statuses, sales and views, one entry an event, in no particular order.

    A reader's order is by time, undated events first, and then by position. One book can
    stand several times for one reader: bought twice, or bought and then rated. Refunds
    have already been taken off.
    """

    reader_ids: NDArray[np.int64]  # 0 for a sale with no customer.
    book_ids: NDArray[np.int64]
    signals: NDArray[np.int8]
    stars: NDArray[np.float32]  # NaN unless the signal is RATED.
    times: NDArray[np.float64]  # NaN when undated.
    positions: NDArray[np.int64]
    in_order: NDArray[np.bool_]  # False where order is known to mean nothing, as in onboarding.
    receipts: NDArray[np.int64]  # Equal for the lines of one receipt; 0 for none.
    # From 0 to 1: how far the event may sway what other people see. Left out, all are 1.
    trust: NDArray[np.float32] = field(default_factory=lambda: np.zeros(0, np.float32))

    def __post_init__(self) -> None:
        if not len(self.trust):
            object.__setattr__(self, "trust", np.ones(len(self.book_ids), np.float32))

    def where(self, which: NDArray[Any]) -> "Activity":
        """The events of a mask, or at these places."""
        return Activity(**{name: column[which] for name, column in vars(self).items()})


@dataclass(frozen=True)
class Readers:
    """Everyone who may shape a model, in ascending order of id."""

    ids: NDArray[np.int64]
    birth_years: NDArray[np.float32]  # NaN when not given.
    regions: Sequence[str]  # Normalised; "" when not given.


@dataclass(frozen=True)
class Snapshot:
    """The whole shop at one moment."""

    books: Books
    readers: Readers
    activity: Activity
    taken_at: float


@dataclass(frozen=True)
class History:
    """One reader or visitor as they are now, which may be newer than any model."""

    activity: Activity  # May name books that the model does not know.
    reader_id: int = 0  # 0 for a visitor.
    birth_year: int | None = None
    region: str = ""
    favourite_genre_ids: Sequence[int] = ()
    muted_genre_ids: Sequence[int] = ()
    muted_author_ids: Sequence[int] = ()
    not_for_me_ids: Sequence[int] = ()  # Had for someone else, so not in `activity`.
