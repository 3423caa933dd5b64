"""Put a split's readers through the recommender that serves pages."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..inputs import History
from ..interactions import LIKED, Interactions
from ..model import Model
from ..recommender import Recommender
from ..tables import Array, run_starts
from .measures import SHELF, ranking_measures, rmse
from .splits import Split

PREDICTING = ("hybrid", "item", "user")  # The others show the hybrid's stars.


@dataclass(frozen=True)
class Trial:
    history: History
    hidden: Interactions

    @property
    def liked(self) -> set[int]:
        """Rows with four stars or more, or bought, borrowed or read and not rated."""
        return set(self.hidden.books[self.hidden.strengths >= LIKED].tolist())


def trials_of(split: Split, most: int) -> list[Trial]:
    """One for each reader with hidden books, or for a fixed sample of them."""
    activity, hidden = split.past.activity, split.hidden
    order = np.argsort(activity.reader_ids, kind="stable")
    readers = activity.reader_ids[order]
    starts = np.append(np.flatnonzero(run_starts(hidden.owners)), len(hidden))
    trials = []
    for run in np.sort(np.random.default_rng(0).permutation(len(starts) - 1)[:most]):
        reader_id = int(hidden.owners[starts[run]])
        own = order[slice(*readers.searchsorted([reader_id, reader_id + 1]))]
        history = History(activity.where(own), reader_id)
        trials.append(Trial(history, hidden[starts[run] : starts[run + 1]]))
    return trials


def shelves_of(
    model: Model, trials: Sequence[Trial], strategy: str, allowed: Array | None = None
) -> list[list[int]]:
    """Each reader's shelf, as rows."""
    allowed = np.ones(model.size, bool) if allowed is None else allowed
    shelves = (Recommender(model, t.history, allowed).recommend(strategy, SHELF) for t in trials)
    return [model.rows_of([pick.book_id for pick in picks]).tolist() for picks in shelves]


def _star_errors(model: Model, trial: Trial, strategy: str) -> Array:
    recommender = Recommender(model, trial.history, np.ones(model.size, bool))
    book_ids = model.book_ids[trial.hidden.books].tolist()
    return recommender.predict_stars(book_ids, strategy) - trial.hidden.stars


def measure(model: Model, trials: Sequence[Trial], strategy: str) -> dict[str, Any]:
    """Shelves are judged for the readers who liked a hidden book, and stars for everyone."""
    judged = [trial for trial in trials if trial.liked]
    shelves, liked = shelves_of(model, judged, strategy), [trial.liked for trial in judged]
    result = ranking_measures(shelves, liked, np.expm1(model.log_popularity))
    result["rmse"] = None
    errors = [_star_errors(model, trial, strategy) for trial in trials if strategy in PREDICTING]
    if error := rmse(errors):
        result["rmse"], result["margins"]["rmse"] = error
    return result
