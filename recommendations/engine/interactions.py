"""Events boiled down to one entry for each reader and book, in reading order."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from .inputs import Activity, Signal
from .sorting import locate_many, order_by
from .tables import Array, run_starts

NEUTRAL_STARS = 2.5
LIKED = 0.6  # The least strength that counts as liking: four stars, a purchase, a book read.

# From the least telling to the most. Of several events, the most telling speaks for the book.
_STRENGTHS = {
    Signal.VIEWED: 0.15,
    Signal.WANTED: 0.4,
    Signal.BORROWED: 0.75,
    Signal.BOUGHT: 0.75,
    Signal.READING: 0,  # The verdict is still out.
    Signal.READ: 0.75,
    Signal.DISMISSED: -0.3,
    Signal.ABANDONED: -0.5,
    Signal.RATED: np.nan,
}
_STRENGTH = np.array([_STRENGTHS[signal] for signal in Signal], np.float32)
_PRIORITY = np.array([list(_STRENGTHS).index(signal) for signal in Signal], np.int8)
_OPENED = np.array([s not in (Signal.VIEWED, Signal.WANTED, Signal.DISMISSED) for s in Signal])


@dataclass(frozen=True)
class Interactions:
    """Sorted by owner, and oldest first within each."""

    owners: Array  # A reader's id, or minus the number of a receipt with no customer.
    books: Array  # Rows.
    signals: Array
    stars: Array
    strengths: Array  # From -1 (half a star) to 1.25 (five stars).
    times: Array
    in_order: Array
    trust: Array

    @classmethod
    def of(cls, activity: Activity, owners: Array, book_ids: Array) -> Self:
        """Digest the events that have an owner other than 0 and a known book."""
        books = locate_many(book_ids, activity.book_ids)
        events = order_by(owners, np.fmax(activity.times, -np.inf), activity.positions)
        wanted = (books >= 0) & (owners != 0)
        if not wanted.all():
            events = events[wanted[events]]
        owners, books = owners[events], books[events]
        if len(outranked := _outranked(owners, books, activity.signals[events], len(book_ids))):
            events, owners, books = (np.delete(part, outranked) for part in (events, owners, books))

        signals, stars = activity.signals[events], activity.stars[events]
        strengths = np.where(
            signals == Signal.RATED, (stars - NEUTRAL_STARS) / 2, _STRENGTH[signals]
        )
        return cls(
            owners,
            books,
            signals,
            stars,
            strengths,
            activity.times[events],
            activity.in_order[events],
            activity.trust[events],
        )

    def __len__(self) -> int:
        return len(self.books)

    def __getitem__(self, selection: Array | slice) -> Self:
        return type(self)(*(column[selection] for column in vars(self).values()))

    @property
    def opened(self) -> Array:
        """True where the reader has had the book in their hands."""
        return _OPENED[self.signals]


def _outranked(owners: Array, books: Array, signals: Array, size: int) -> Array:
    """The places of all but the most telling, and then the latest, event of an owner and book."""
    pairs = run_starts(owners).cumsum()
    pairs *= size
    pairs += books
    if run_starts(np.sort(pairs)).all():
        return pairs[:0]
    by_pair = order_by(pairs * len(Signal) + _PRIORITY[signals])[::-1]
    return by_pair[~run_starts(pairs[by_pair])]


def rating_values(strengths: Array, centring: bool) -> Array:
    """What the classic methods take for a rating: in proportion to stars, unless centred."""
    return strengths if centring else strengths + NEUTRAL_STARS / 2
