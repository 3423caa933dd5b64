"""Books to ask a new reader about: ones they may well know, and unlike each other."""

from collections.abc import Iterator

import numpy as np

from .hybrid.scoring import Hybrid
from .rules import best_first, by_score
from .tables import Array, places_in_runs

POOL = 300
REPEATED_GENRE, REPEATED_AUTHOR = 0.7, 2.0


def _repeats(groups: Array) -> Array:
    """How many earlier entries share each one's group."""
    order = np.argsort(groups, kind="stable")
    repeats = np.empty(len(groups))
    repeats[order] = places_in_runs(groups[order])
    return repeats * (groups >= 0)


def batches(hybrid: Hybrid, among: Array) -> Iterator[tuple[Array, Array]]:
    model = hybrid.model
    known = model.log_popularity + hybrid.chosen_genres + 4 * np.sqrt(hybrid.rough_scores)
    for rows, scores in best_first(known, among, POOL):
        scores[:POOL] -= hybrid.score(rows[:POOL]).dislikes
        scores -= REPEATED_GENRE * np.sqrt(_repeats(model.main_genres[rows]))
        scores -= REPEATED_AUTHOR * _repeats(model.lead_authors[rows])
        yield by_score(rows, scores)
