"""What the ranker learns from: shortlists for readers whose latest books were held out."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..hybrid.scoring import SHORTLIST, Hybrid
from ..interactions import LIKED, Interactions
from ..model import Model
from ..reading import Reading
from ..rules import Eligibility
from ..tables import Array, best
from .dataset import Dataset

HELD_OUT = 10
MOST_OWNERS = 4000
NEWCOMER_EVERY = 5
NEWCOMER_BOOKS = (1, 2, 3, 5, 8)


@dataclass(frozen=True)
class Example:
    features: Array  # (shortlist, features)
    hits: Array  # (shortlist,)


def held_out(data: Dataset) -> Array:
    """A mask of the latest fifth of each history, for a sample of those that tell the most."""
    lengths = np.diff(data.histories.starts)
    counts = np.clip(lengths // 5, 1, HELD_OUT) * (lengths > 1)
    # A weighted sample: one of a hundred books teaches more than one of two.
    draws = np.random.default_rng(0).random(len(counts)) ** (1 / np.maximum(counts, 1) ** 2)
    sampled = np.zeros(len(counts), bool)
    sampled[best(draws * (counts > 0), MOST_OWNERS)] = True
    return data.steps_from_end < (counts * sampled)[data.owners]


def _example(model: Model, past: Interactions, known: Interactions, liked: Array) -> Example | None:
    eligible = Eligibility(model, past, np.ones(model.size, bool))
    eligible.unread[known.books] = False
    hybrid = Hybrid(Reading(model, past, int(past.owners[0])), eligible.continuations)
    rows = np.flatnonzero(eligible.in_order)
    rows = rows[best(hybrid.rough_scores[rows], SHORTLIST)]
    hits = (rows[:, None] == liked).any(axis=1)
    if not hits.any() or hits.all():
        return None
    return Example(hybrid.evidence.features(rows, hybrid.evidence.channels(rows)), hits)


def examples(model: Model, data: Dataset, hidden: Array) -> Iterator[Example]:
    """From a model that was built without the hidden interactions."""
    starts = data.histories.starts
    for number, owner in enumerate(np.unique(data.owners[hidden])):
        own = slice(starts[owner], starts[owner + 1])
        books = data.books[own]
        past, future = books[~hidden[own]], books[hidden[own]]
        liked = future.books[future.strengths >= LIKED]
        histories = [past]
        if number % NEWCOMER_EVERY == 0:  # The shop's regulars must not be all that it can serve.
            count = NEWCOMER_BOOKS[number // NEWCOMER_EVERY % len(NEWCOMER_BOOKS)]
            histories += [past[-count:]] if count < len(past) else []
        for history in histories if len(liked) else ():
            if example := _example(model, history, past, liked):
                yield example
