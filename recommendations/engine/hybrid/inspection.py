"""The hybrid's view of any books, outside a shelf."""

import numpy as np

from ..profile import LASTING
from ..rules import best_among
from ..tables import Array
from .features import NAMES
from .reasons import KINDS, contributions
from .scoring import SHORTLIST, Hybrid

_SIGNALS = ("score", *(f"adds_{kind}" for kind in KINDS), "adds_dislikes", *NAMES)


def signals(hybrid: Hybrid, rows: Array) -> list[dict[str, float]]:
    """Each book's score, what each kind of evidence adds, and the ranker's non-zero inputs."""
    scored = hybrid.score(rows)
    columns = [scored.scores, contributions(hybrid, scored), -scored.dislikes, scored.features]
    return [
        {name: value for name, value in zip(_SIGNALS, values, strict=True) if value}
        for values in np.column_stack(columns).tolist()
    ]


def affinity(hybrid: Hybrid, unread: Array) -> Array:
    """A sort key for every book: the ranker orders the likeliest, and a rough score the rest."""
    vectors, evidence, books = hybrid.model.content_vectors, hybrid.evidence, hybrid.profile.books
    weights = evidence.weights[LASTING] + evidence.strengths.clip(max=0) / 10
    scores = hybrid.rough_scores + 0.02 * (vectors @ (weights @ vectors[evidence.books]))
    scores[books.books[books.strengths < 0]] = -1
    rows = best_among(scores, unread, 2 * SHORTLIST)
    scores[rows] = scores.max(initial=0) + np.logaddexp(0, hybrid.scores(rows))
    return scores
