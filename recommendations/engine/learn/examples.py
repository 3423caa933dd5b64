"""What the ranker learns from: shortlists for readers whose latest books were held out."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from ..hybrid.evidence import Evidence
from ..hybrid.features import Candidates
from ..hybrid.scoring import SHORTLIST
from ..interactions import LIKED, Interactions
from ..model import Model
from ..profile import Profile
from ..rules import Eligibility, best_among
from ..stars import StarPredictor
from ..tables import Array
from .folds import Fold

DISCOUNT = 0.93  # What a book is worth for each other book that the reader takes before it.
MOST_EXAMPLES = 10_000  # From one fold.
LUKEWARM = 0.3  # What a book that was read, but not quite liked, is worth.
KEPT_WHOLE, SAMPLING = 40, 4


@dataclass(frozen=True)
class Example:
    features: Array  # (shortlist, features)
    gains: Array  # (shortlist,)
    stands_for: Array  # (shortlist,): how many of the whole shortlist each book represents.


def _example(
    model: Model, history: Interactions, known: Array, future: Interactions
) -> Example | None:
    if not (future.strengths > 0).any():
        return None
    eligible = Eligibility(model, history, np.ones(model.size, bool))
    eligible.unread[known] = False
    profile = Profile(model, history)
    evidence = Evidence(profile, eligible.continuations, StarPredictor(profile))
    rows = best_among(evidence.rough_scores(), eligible.in_order, SHORTLIST)
    worth = np.where(future.strengths >= LIKED, 1, LUKEWARM) * (future.strengths > 0)
    gains = (rows[:, None] == future.books) @ (worth * DISCOUNT ** np.arange(len(future)))
    if not gains.any():
        return None
    # The foot of the shortlist teaches little, so a sample of its misses stands for them all.
    places = np.arange(len(rows))
    sampled = (places >= KEPT_WHOLE) & (gains == 0)
    kept = ~sampled | (places % SAMPLING == 0)
    features = Candidates(evidence, rows[kept]).features()
    stands_for = np.where(sampled, SAMPLING, 1)[kept]
    return Example(features.astype(np.float16, order="C"), gains[kept], stands_for)


def examples(model: Model, fold: Fold) -> list[Example]:
    """From a model that was built without the fold's hidden interactions."""
    made = (_example(model, *query) for query in fold.queries())
    return list(islice(filter(None, made), MOST_EXAMPLES))
