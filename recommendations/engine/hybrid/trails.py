"""What others read around the point where their path ran closest to this reader's.

Pairs of books cannot tell which of a book's several audiences a reader belongs to; a run of
books can. After sequence-aware neighbourhoods (Garg et al., 2019).
"""

import numpy as np

from ..reading import Reading
from ..tables import Array, best, totals

ANCHORS = 8
APPEARANCES = 60
OFFSETS = np.arange(-20, 21, dtype=np.int32)
NEARNESS = np.exp(-np.abs(OFFSETS) / 10).astype(np.float32)
TRAILS = 100


def trail_scores(reading: Reading, books: Array, recent: Array, lasting: Array) -> Array:
    """(2, books), from a reader's books and their weights at a fast and a slow decay."""
    model = reading.model
    anchors = best(recent, ANCHORS)
    sources, entries = model.appearances.entries(books[anchors], APPEARANCES)
    centres = model.appearances.items[entries]
    owners = model.history_owners[centres]
    wanted = centres[:, None] + OFFSETS
    starts = model.histories.starts
    inside = (wanted >= starts[owners, None]) & (wanted < starts[owners + 1, None])
    around = model.histories.items.take(wanted, mode="clip")
    nearness = inside * NEARNESS
    pull = (recent[anchors][sources] ** 0.5) * (owners != reading.owner)
    rarity = 1 / (1 + model.fame[books])
    scores = np.zeros((2, model.size), np.float32)
    for row, weights in enumerate((recent, lasting)):
        own = np.zeros(model.size, np.float32)
        own[books] = weights * rarity
        match = np.einsum("ij,ij->i", own.take(around), nearness) ** 2 * pull
        top = best(match, TRAILS)
        votes = nearness[top] * (match[top] / (match[top].sum() + 1e-9))[:, None]
        scores[row] = totals(around[top].ravel(), votes.ravel(), model.size)
    return scores
