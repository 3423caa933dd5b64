"""What the ranker learns from: shortlists for readers whose latest books were held out."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from ..hybrid.evidence import Evidence
from ..hybrid.scoring import SHORTLIST
from ..interactions import LIKED, Interactions
from ..model import Model
from ..reading import Reading
from ..rules import Eligibility
from ..stars import StarPredictor
from ..tables import Array, best, totals
from .dataset import Dataset

MOST_HELD_OUT = 20
PATIENCE = 0.93  # What a book is worth for each other book that the reader takes before it.
MOST_OWNERS = 8000
SECOND_FOLD_FROM = 1000  # A smaller shop would rather have its build in a second.
MOST_EXAMPLES = 4500
LUKEWARM = 0.3  # What a book that was read, but not quite liked, is worth.
KEPT_WHOLE, SAMPLING = 40, 4
NEWCOMER_EVERY = 4
NEWCOMER_BOOKS = (1, 2, 3, 5, 8)


@dataclass(frozen=True)
class Example:
    features: Array  # (shortlist, features)
    gains: Array  # (shortlist,)
    stands_for: Array  # (shortlist,): how many of the whole shortlist each book represents.


def held_out(data: Dataset) -> Array:
    """A mask of the latest quarter of each history, for a sample of those that tell the most."""
    lengths = np.diff(data.histories.starts)
    counts = np.clip(lengths // 4, 1, MOST_HELD_OUT) * (lengths > 1)
    worth = counts**2 * totals(data.owners, data.trust, len(lengths)) / np.maximum(lengths, 1)
    draws = worth / np.random.default_rng(0).exponential(size=len(counts))
    sampled = np.zeros(len(counts), bool)
    sampled[best(draws, MOST_OWNERS)] = True
    return data.steps_from_end < (counts * sampled)[data.owners]


def folds(data: Dataset, fewest_owners: int) -> Iterator[tuple[Dataset, Array]]:
    """Data and what to hide of it: the latest books and then, if those are few, the ones before."""
    hidden = held_out(data)
    owners = len(np.unique(data.owners[hidden]))
    if owners >= fewest_owners:
        yield data, hidden
        if SECOND_FOLD_FROM <= owners < MOST_OWNERS:
            earlier = data.without(hidden)
            yield earlier, held_out(earlier)


def _example(
    model: Model, history: Interactions, known: Array, future: Interactions
) -> Example | None:
    eligible = Eligibility(model, history, np.ones(model.size, bool))
    eligible.unread[known] = False
    reading = Reading(model, history)
    evidence = Evidence(reading, eligible.continuations, StarPredictor(reading))
    rows = np.flatnonzero(eligible.in_order)
    rows = rows[best(evidence.rough_scores()[rows], SHORTLIST)]
    worth = np.where(future.strengths >= LIKED, 1, LUKEWARM) * (future.strengths > 0)
    gains = (rows[:, None] == future.books) @ (worth * PATIENCE ** np.arange(len(future)))
    if not gains.any():
        return None
    # The foot of the shortlist teaches little, so a sample of its misses stands for them all.
    places = np.arange(len(rows))
    sampled = (places >= KEPT_WHOLE) & (gains == 0)
    kept = ~sampled | (places % SAMPLING == 0)
    features = evidence.features(rows[kept], evidence.channels(rows[kept]))
    return Example(features.astype(np.float16), gains[kept], np.where(sampled, SAMPLING, 1)[kept])


def _questions(data: Dataset, hidden: Array) -> Iterator[tuple[Interactions, Array, Interactions]]:
    """A history, the books already known at its end, and what came next."""
    starts = data.histories.starts
    owners = np.random.default_rng(0).permutation(np.unique(data.owners[hidden]))
    for number, owner in enumerate(owners):
        own = slice(starts[owner], starts[owner + 1])
        books, count = data.books[own], int(hidden[own].sum())
        first = len(books) - count
        for cut in (first, first + count // 2) if count > MOST_HELD_OUT / 2 else (first,):
            past, future = books[:cut], books[cut:]
            if (future.strengths > 0).any():
                yield past, past.books, future
        if number % NEWCOMER_EVERY == 0:  # The shop's regulars must not be all that it can serve.
            few = NEWCOMER_BOOKS[number // NEWCOMER_EVERY % len(NEWCOMER_BOOKS)]
            if few < len(past):
                yield past[-few:], past.books, future


def examples(model: Model, data: Dataset, hidden: Array) -> list[Example]:
    """From a model that was built without the hidden interactions."""
    made = (_example(model, *question) for question in _questions(data, hidden))
    return list(islice(filter(None, made), MOST_EXAMPLES))
