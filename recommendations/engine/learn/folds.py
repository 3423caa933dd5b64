"""Ways to hide some of a shop's reading, so that the ranker can learn what would have found it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ..interactions import Interactions
from ..tables import Array, best, totals
from .dataset import Dataset

MOST_HELD_OUT = 20
MOST_OWNERS = 8000
MORE_FOLDS_FROM = 1000  # Owners. A smaller shop would rather have its build in a second.
NEWCOMER_EVERY = 4
NEWCOMER_BOOKS = (1, 2, 3, 5, 8)
READER_FOLDS = 5
READER_CUTS = np.arange(6, 80, 7)  # In books before the end of a history.
LEAST_PAST = 4
NEW_BOOKS = 0.03
MOMENTS = (0.88, 0.76, 0.64, 0.52)  # Shares of the dated activity, after which a fold hides it all.
MOSTLY_DATED = 0.8
ENOUGH_RETURNING = 30_000


class Query(NamedTuple):
    past: Interactions
    known: Array  # The rows that the reader had by then, which may be more than `past` shows.
    future: Interactions


class Fold(NamedTuple):
    data: Dataset
    hidden: Array
    ask: Callable[[Dataset, Array], Iterator[Query]]

    def queries(self) -> Iterator[Query]:
        return self.ask(self.data, self.hidden)

    def unseen(self) -> Array:
        """What a fold's model must do without: the answers, and every reading of a few books.

        Those stand for new arrivals. Otherwise the ranker learns only that nobody wants a book
        that nobody has read.
        """
        random = np.random.default_rng(np.count_nonzero(self.hidden))
        return self.hidden | (random.random(self.data.size) < NEW_BOOKS)[self.data.books.books]


def folds(data: Dataset, fewest_owners: int) -> Iterator[Fold]:
    """The most lifelike first. A shop with plenty of readers needs only that one.

    With dates, each fold hides all that came after one moment, as the future is hidden from a
    real model. Without, the first hides readers' latest books, and the next one those before.
    Each of the rest hides a share of the readers altogether, so that any point in their histories
    makes a query.
    """
    if by_date := _by_date(data, fewest_owners):
        yield from by_date
        return
    hidden = _latest(data)
    owners = len(np.unique(data.owners[hidden]))
    if owners < fewest_owners:
        return
    yield Fold(data, hidden, _at_the_end)
    if not MORE_FOLDS_FROM <= owners < MOST_OWNERS:
        return
    earlier = data.without(hidden)
    yield Fold(earlier, _latest(earlier), _at_the_end)
    cuts = READER_CUTS.searchsorted(np.diff(data.histories.starts) - LEAST_PAST, "right")
    if cuts.sum() >= READER_FOLDS * MORE_FOLDS_FROM:
        for share in range(READER_FOLDS):
            yield Fold(data, data.owners % READER_FOLDS == share, _all_along)


def _by_date(data: Dataset, fewest_owners: int) -> list[Fold]:
    """None unless most activity is dated, and enough readers came back after those moments."""
    times = data.books.times
    if np.count_nonzero(dated := ~np.isnan(times)) <= MOSTLY_DATED * len(times):
        return []
    found, owners = [], 0
    for moment in np.unique(np.quantile(times[dated], MOMENTS))[::-1]:
        later = times > moment
        counts = np.bincount(data.owners[later], minlength=len(data.owner_ids))
        returning = int(((counts > 0) & (counts < np.diff(data.histories.starts))).sum())
        if returning >= fewest_owners:
            found.append(Fold(data, later, _at_the_end))
            owners += returning
        if owners >= ENOUGH_RETURNING:
            break
    return found if owners >= MORE_FOLDS_FROM else []


def _latest(data: Dataset) -> Array:
    """A mask of the latest quarter of each history, for a sample of those that tell the most."""
    lengths = np.diff(data.histories.starts)
    counts = np.clip(lengths // 4, 1, MOST_HELD_OUT) * (lengths > 1)
    worth = counts**2 * totals(data.owners, data.trust, len(lengths)) / np.maximum(lengths, 1)
    draws = worth / np.random.default_rng(0).exponential(size=len(counts))
    sampled = np.zeros(len(counts), bool)
    sampled[best(draws, MOST_OWNERS)] = True
    return data.steps_from_end < (counts * sampled)[data.owners]


def _histories(data: Dataset, hidden: Array) -> Iterator[tuple[Interactions, int]]:
    """In random order, each history that has hidden books, and how many."""
    starts = data.histories.starts
    for owner in np.random.default_rng(0).permutation(np.unique(data.owners[hidden])):
        own = slice(starts[owner], starts[owner + 1])
        yield data.books[own], int(hidden[own].sum())


def _cut(books: Interactions, place: int) -> Query:
    return Query(books[:place], books.books[:place], books[place : place + MOST_HELD_OUT])


def _at_the_end(data: Dataset, hidden: Array) -> Iterator[Query]:
    for number, (books, count) in enumerate(_histories(data, hidden)):
        if not (first := len(books) - count):
            continue
        for place in (first, first + count // 2) if count > MOST_HELD_OUT / 2 else (first,):
            yield (query := _cut(books, place))
        if number % NEWCOMER_EVERY == 0:  # The shop's regulars must not be all that it can serve.
            few = NEWCOMER_BOOKS[number // NEWCOMER_EVERY % len(NEWCOMER_BOOKS)]
            if few < len(query.past):
                yield query._replace(past=query.past[-few:])


def _all_along(data: Dataset, hidden: Array) -> Iterator[Query]:
    random, most_trusted = np.random.default_rng(0), data.books.trust.max()
    for books, count in _histories(data, hidden):
        if random.random() * most_trusted < books.trust.mean():
            for place in count - READER_CUTS[count - READER_CUTS >= LEAST_PAST]:
                yield _cut(books, place)
