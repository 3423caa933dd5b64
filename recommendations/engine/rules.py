"""The shelf rules: which books a reader may be offered, and how many of a kind."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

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


def best_first(scores: Array, among: Array, first: int = 64) -> Iterator[tuple[Array, Array]]:
    """The rows of a mask in ever larger batches, so that a short shelf sorts little."""
    rows = np.flatnonzero(among)
    while len(rows):
        places = best(scores[rows], first)
        yield rows[places], scores[rows[places]]
        rows, first = np.delete(rows, places), first * 4


@dataclass(frozen=True, slots=True)
class Candidate:
    row: int
    score: float
    ranking: Ranking
    limits: tuple[tuple[int, int], ...]


def _limits(model: Model, row: int) -> tuple[tuple[int, int], ...]:
    """Each group that the book belongs to, as (how many of it a window may hold, its row)."""
    authors = tuple((MOST_BY_AN_AUTHOR, author) for author in model.authors[row].tolist())
    series = int(model.series[row])
    return (*authors, (MOST_OF_A_SERIES, series)) if series >= 0 else authors


def _candidates(model: Model, rankings: Iterable[Ranking], seen: set[int]) -> Iterator[Candidate]:
    for ranking in rankings:
        for rows, scores in ranking.batches:
            for row, score in zip(rows.tolist(), scores.tolist(), strict=True):
                if row not in seen:
                    seen.add(row)
                    yield Candidate(row, score, ranking, _limits(model, row))


def fill(
    model: Model, rankings: Iterable[Ranking], limit: int, shown: Array, avoid: Array, full: bool
) -> list[Candidate]:
    """Take the best books that keep any ten varied, from each ranking in turn.

    A book that would break a limit waits for a later place. When only such books remain, a
    shelf that must be `full` takes them, and any other ends.
    """
    candidates = _candidates(model, rankings, {*shown.tolist(), *avoid.tolist()})
    placed = [_limits(model, row) for row in shown[1 - WINDOW :].tolist()]
    counts = Counter(group for groups in placed for group in groups)
    waiting: list[Candidate] = []
    shelf: list[Candidate] = []

    def fits(candidate: Candidate) -> bool:
        return all(counts[group] < group[0] for group in candidate.limits)

    while len(shelf) < limit:
        place = next((place for place, book in enumerate(waiting) if fits(book)), None)
        while place is None and len(waiting) < MOST_WAITING and (book := next(candidates, None)):
            place = len(waiting) if fits(book) else None
            waiting.append(book)
        if place is None and not (full and waiting):
            break
        shelf.append(waiting.pop(place or 0))
        placed.append(shelf[-1].limits)
        counts.update(placed[-1])
        if len(placed) >= WINDOW:
            counts.subtract(placed[-WINDOW])
    return shelf
