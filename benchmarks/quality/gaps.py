"""Readers whose hidden ratings are not the rest of one sitting."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from bookstore.readers.models import Reader
from recommendations.engine.evaluation.trials import Trial

GAP = 100  # Other people's rows. An undated file has no better clock.


def readers_back_after_a_gap(ratings: Path, trials: Sequence[Trial]) -> set[int]:
    lines = pd.read_csv(ratings, dtype=str).groupby("user_id").indices
    names = dict(Reader.objects.values_list("pk", "external_id"))
    found = set()
    for trial in trials:
        own, hidden = lines[names[trial.history.reader_id]], len(trial.hidden)
        if own[-hidden] - own[-hidden - 1] > GAP:
            found.add(trial.history.reader_id)
    return found
