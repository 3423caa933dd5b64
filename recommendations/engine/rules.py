"""The shelf rules: which books a reader may be offered, and how many of a kind."""

import math
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from .inputs import History, Signal
from .interactions import Interactions
from .model import Model
from .picks import Reason
from .series import offerable
from .tables import Array, best, locate

WINDOW = 10
MOST_OF_A_SERIES = 2
MOST_BY_AN_AUTHOR = 3
MOST_WAITING = 1000  # After so many books in a row that break the limits, no better one is sought.


class Eligibility:
    """Masks over the catalogue, for one reader and one filter."""

    def __init__(
        self, model: Model, books: Interactions, allowed: Array, listed: Array | None = None
    ) -> None:
        self._model, self._books, self._listed = model, books, listed
        self.unread = allowed.copy()
        self.unread[books.books[books.signals != Signal.VIEWED]] = False

    @cached_property
    def _series(self) -> tuple[Array, Array]:
        return offerable(self._model, self._books, self._listed)

    @property
    def permitted(self) -> Array:
        """The right place to start or continue its series, or in none."""
        return self._series[0]

    @cached_property
    def in_order(self) -> Array:
        return self.unread & self.permitted

    @cached_property
    def continuations(self) -> Array:
        """The rows that come next in the series that the reader has begun."""
        return self._series[1]


def unmuted(model: Model, history: History, allowed: Array) -> Array:
    allowed = np.array(allowed, bool)
    for ids, muted, books in (
        (model.genre_ids, history.muted_genre_ids, model.books_by_genre),
        (model.author_ids, history.muted_author_ids, model.books_by_author),
    ):
        for row in locate(ids, muted) if muted else ():
            if row >= 0:
                allowed[books[row]] = False
    return allowed


Batches = Iterable[tuple[Array, Array]]


@dataclass(frozen=True, eq=False)
class Ranking:
    """Rows with their scores, best first and made only when needed, and their reasons."""

    batches: Batches
    reasons: Callable[[Array], list[Reason]]
    stars: Callable[[Array], Array] | None = None  # A method's own prediction, if it has one.

    @classmethod
    def for_one_reason(cls, batches: Batches, reason: Reason) -> Self:
        return cls(batches, lambda rows: [reason] * len(rows))


def by_score(rows: Array, scores: Array) -> tuple[Array, Array]:
    order = np.argsort(-scores, kind="stable")
    return rows[order], scores[order]


def best_among(scores: Array, among: Array, count: int) -> Array:
    """The rows of a mask with the highest scores, best first.

    The best of all score no less than the best of a sample, which rules out nearly all at once.
    """
    step = math.isqrt(len(scores) // (count + 1))
    if step > 2 and len(sample := -scores[::step][among[::step]]) > count:
        sample.partition(count)
        among = among & ~(scores < -sample[count])
    rows = among.nonzero()[0]
    return rows[best(scores[rows], count)]


def best_first(scores: Array, among: Array, first: int = 64) -> Iterator[tuple[Array, Array]]:
    """The rows of a mask in ever larger batches, so that a short shelf sorts little."""
    while len(rows := best_among(scores, among, first)):
        yield rows, scores[rows]
        among, first = among.copy(), first * 4
        among[rows] = False


class Candidate(NamedTuple):
    row: int
    score: float
    ranking: Ranking
    groups: list[int]


def _groups(model: Model, row: int) -> list[int]:
    """The rows of a book's authors and, counted down from -1, of its series."""
    groups, series = model.authors[row].tolist(), model.series.item(row)
    return [*groups, -1 - series] if series >= 0 else groups


class _Window:
    """The books that the next one will share a window with, and the groups that they fill."""

    def __init__(self) -> None:
        self._books: deque[list[int]] = deque()
        self._counts: dict[int, int] = defaultdict(int)
        self.filled: set[int] = set()

    def add(self, groups: list[int]) -> None:
        self._books.append(groups)
        self._count(groups, 1)
        if len(self._books) == WINDOW:
            self._count(self._books.popleft(), -1)

    def _count(self, groups: list[int], change: int) -> None:
        for group in groups:
            self._counts[group] += change
            if self._counts[group] < (MOST_OF_A_SERIES if group < 0 else MOST_BY_AN_AUTHOR):
                self.filled.discard(group)
            else:
                self.filled.add(group)


def _candidates(model: Model, rankings: Iterable[Ranking], seen: set[int]) -> Iterator[Candidate]:
    for ranking in rankings:
        for rows, scores in ranking.batches:
            for row, score in zip(rows.tolist(), scores.tolist(), strict=True):
                if row not in seen:
                    seen.add(row)
                    yield Candidate(row, score, ranking, _groups(model, row))


def fill(
    model: Model,
    rankings: Iterable[Ranking],
    limit: int,
    shown: list[int],
    avoid: list[int],
    full: bool,
) -> list[Candidate]:
    """Take the best books that keep any ten varied, from each ranking in turn.

    A book that would break a limit waits for a later place. When only such books remain, a
    shelf that must be `full` takes them, and any other ends.
    """
    candidates = _candidates(model, rankings, {*shown, *avoid})
    window = _Window()
    for row in shown[1 - WINDOW :]:
        window.add(_groups(model, row))
    fits = window.filled.isdisjoint
    waiting: list[Candidate] = []
    shelf: list[Candidate] = []

    def next_that_fits() -> Candidate | None:
        for place, early in enumerate(waiting):
            if fits(early.groups):
                return waiting.pop(place)
        while len(waiting) < MOST_WAITING and (book := next(candidates, None)):
            if fits(book.groups):
                return book
            waiting.append(book)
        return waiting.pop(0) if full and waiting else None

    while len(shelf) < limit and (chosen := next_that_fits()):
        shelf.append(chosen)
        window.add(chosen.groups)
    return shelf
