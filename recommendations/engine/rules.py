"""The shelf rules: which books a reader may be offered, and how many of a kind."""

import math
from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple, Self

import numpy as np

from . import series
from .catalogue import Catalogue
from .inputs import History, Signal
from .interactions import Interactions
from .picks import Pick, Reason
from .tables import Array, best, locate

WINDOW = 10
MOST_OF_A_SERIES = 2
MOST_BY_AN_AUTHOR = 3
MOST_WAITING = 1000  # After so many books in a row that break the limits, no better one is sought.


class Audiences(NamedTuple):
    """Masks over the catalogue."""

    children: Array
    perhaps_children: Array  # Inference could not tell.
    young: Array  # For children or teenagers.
    adults: Array


class Eligibility:
    """Masks over the catalogue, for one reader and one filter. Every pick passes one of them.

    Each is narrower than the one before: `allowed`, `unread`, `acceptable`, `in_reach`, `in_order`.
    `allowed` has the filters and mutes. `listed` masks the books that are not hidden: series order
    counts them all, so that a filter never promotes volume 2.
    """

    def __init__(
        self,
        catalogue: Catalogue,
        books: Interactions,
        allowed: Array,
        listed: Array | None = None,
        audiences: Audiences | None = None,
    ) -> None:
        self._audiences = audiences
        self.catalogue, self.allowed, self._books, self._listed = catalogue, allowed, books, listed
        self.unread = _without(allowed, books.books[books.signals != Signal.VIEWED])

    @cached_property
    def _progress(self) -> series.Progress:
        return series.progress(self.catalogue, self._books, self._listed)

    @cached_property
    def acceptable(self) -> Array:
        """For what staff choose, which may be any volume."""
        return _without(self.unread, self._progress.disliked, self._progress.repeats)

    @cached_property
    def in_reach(self) -> Array:
        """For shelves that report facts about the shop, where a third volume can be the news."""
        return _without(self.acceptable, self._progress.too_far)

    @cached_property
    def in_order(self) -> Array:
        """For recommendations."""
        return self.unread & self._progress.in_order

    @property
    def continuations(self) -> Array:
        """The rows that come next in the series that the reader has begun."""
        return self._progress.continuations

    def apart_from(self, seed: int, among: Array) -> Array:
        """For a shelf about one book: neither that book nor one that holds it.

        Beside a children's book stand only children's books, and beside one that may be, only
        those and teenagers'. Its own series, which may grow up with its readers, stays.
        """
        among = _without(among, seed, series.holding(self.catalogue, seed))
        audiences = self._audiences
        if audiences and (audiences.children[seed] or audiences.perhaps_children[seed]):
            company = audiences.children if audiences.children[seed] else audiences.young
            if (its_series := self.catalogue.series[seed]) >= 0:
                company = company | (self.catalogue.series == its_series)
            among = self.fit_beside(seed, among & company)
        return among

    def fit_beside(self, seed: int, among: Array) -> Array:
        """Not even staff put an adult book beside a children's book."""
        if self._audiences and self._audiences.children[seed]:
            return among & ~self._audiences.adults
        return among

    def beside(self, seed: int) -> Array:
        """`in_order` for a book's own page, where its series also goes on from that book."""
        among = self.in_order
        sequels, too_far = series.after(self.catalogue, seed)
        if len(sequels):
            among, own = _without(among, too_far), self.continuations
            among[sequels], among[own] = self.in_reach[sequels], self.in_order[own]
        return self.apart_from(seed, among)

    def listed_with(self, seed: int) -> Array:
        """For the list of a book's series, which also has the volumes already read."""
        return self.apart_from(seed, _without(self.allowed, self._progress.disliked))

    def passing(self, book_ids: Sequence[int], mask: Array) -> list[int]:
        """Those of the books that one of these masks lets through, in the order given."""
        rows = self.catalogue.rows_of(book_ids)
        return self.catalogue.book_ids[rows[mask[rows]]].tolist()


def _without(mask: Array, *parts: Array | int) -> Array:
    mask = mask.copy()
    for rows in parts:
        mask[rows] = False
    return mask


def unmuted(catalogue: Catalogue, history: History, allowed: Array) -> Array:
    allowed = np.array(allowed, bool)
    for ids, muted, books in (
        (catalogue.genre_ids, history.muted_genre_ids, catalogue.books_by_genre),
        (catalogue.contributor_ids, history.muted_author_ids, catalogue.books_by_contributor),
    ):
        for row in locate(ids, muted) if muted else ():
            if row >= 0:
                allowed[books[row]] = False
    if history.not_for_me_ids:
        allowed[catalogue.rows_of(history.not_for_me_ids)] = False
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


def _groups(catalogue: Catalogue, row: int) -> list[int]:
    """The rows of a book's authors and, counted down from -1, of its series."""
    groups, its_series = catalogue.authors[row].tolist(), catalogue.series.item(row)
    return [*groups, -1 - its_series] if its_series >= 0 else groups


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


def _candidates(
    catalogue: Catalogue, rankings: Iterable[Ranking], seen: set[int]
) -> Iterator[Candidate]:
    for ranking in rankings:
        for rows, scores in ranking.batches:
            for row, score in zip(rows.tolist(), scores.tolist(), strict=True):
                if row not in seen:
                    seen.add(row)
                    yield Candidate(row, score, ranking, _groups(catalogue, row))


def fill(
    catalogue: Catalogue,
    rankings: Iterable[Ranking],
    limit: int,
    shown: Sequence[int],
    avoid: Collection[int],
    full: bool = False,
    stars: Callable[[Array], Array] = lambda rows: np.full(len(rows), np.nan),
) -> list[Pick]:
    """A shelf from each ranking in turn, after the ids `shown` on earlier pages, less `avoid`."""
    earlier: list[int] = catalogue.rows_of(shown).tolist() if shown else []
    others: list[int] = catalogue.rows_of(list(avoid)).tolist() if avoid else []
    candidates = _candidates(catalogue, rankings, {*earlier, *others})
    chosen = _varied(catalogue, candidates, limit, earlier, full)
    picks = []
    for ranking, run in groupby(chosen, attrgetter("ranking")):
        books = list(run)
        rows = np.array([book.row for book in books])
        guesses = (ranking.stars or stars)(rows).tolist()
        for book, reason, guess in zip(books, ranking.reasons(rows), guesses, strict=True):
            known = None if math.isnan(guess) else guess
            picks.append(Pick(catalogue.book_ids.item(book.row), book.score, reason, known))
    return picks


def _varied(
    catalogue: Catalogue, candidates: Iterator[Candidate], limit: int, shown: list[int], full: bool
) -> list[Candidate]:
    """Take the best books that keep any ten varied.

    A book that would break a limit waits for a later place. When only such books remain, a
    shelf that must be `full` takes them, and any other ends.
    """
    window = _Window()
    for row in shown[1 - WINDOW :]:
        window.add(_groups(catalogue, row))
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
