"""Put a split's readers through the recommender that serves pages."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..inputs import History
from ..interactions import LIKED, Interactions
from ..model import Model
from ..recommender import Recommender
from ..tables import run_starts
from .measures import SHELF, ranking_measures, rmse
from .splits import Split, events_where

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
        history = History(events_where(activity, own), reader_id)
        trials.append(Trial(history, hidden[starts[run] : starts[run + 1]]))
    return trials


def measure(model: Model, trials: Sequence[Trial], strategy: str) -> dict[str, Any]:
    """Shelves are judged for the readers who liked a hidden book, and stars for everyone."""
    everything = np.ones(model.size, bool)
    shelves, liked, errors = [], [], []
    for trial in trials:
        recommender = Recommender(model, trial.history, everything)
        if trial.liked:
            picks = recommender.recommend(strategy, SHELF)
            shelves.append(model.rows_of([pick.book_id for pick in picks]).tolist())
            liked.append(trial.liked)
        if strategy in PREDICTING:
            book_ids = model.book_ids[trial.hidden.books].tolist()
            errors.append(recommender.predict_stars(book_ids, strategy) - trial.hidden.stars)
    result = ranking_measures(shelves, liked, np.expm1(model.fame)) | {"rmse": None}
    if error := rmse(errors):
        result["rmse"], result["margins"]["rmse"] = error
    return result
