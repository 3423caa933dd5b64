"""Predicted stars: the book's standing in the shop, corrected by the reader's own ratings.

The correction is a Gaussian process: a reader's surprises carry over to books by the same
author, of the same series, alike in content or audience, and to whatever they rate next.
"""

from functools import cached_property

import numpy as np

from .reading import Reading
from .tables import Array, same_group

LOWEST, HIGHEST = 0.5, 5.0
# The variance that each likeness explains, as a share of what nothing explains.
GENEROSITY, MOOD, AUTHOR, SERIES, CONTENT, AUDIENCE = 0.25, 0.1, 0.25, 0.2, 0.15, 0.15
MOOD_DECAY = 0.95


class StarPredictor:
    def __init__(self, reading: Reading) -> None:
        self._model = reading.model
        places = reading.sources[~np.isnan(reading.books.stars[reading.sources])]
        self._rows, self._stars = reading.books.books[places], reading.books.stars[places]
        ordered = reading.books.in_order[places]
        self._ages = (ordered[::-1].cumsum()[::-1]).astype(np.float32)

    def expected(self, rows: Array) -> Array:
        """What an average reader would give; NaN in a shop without ratings."""
        return self._model.mean_stars + self._model.star_biases[rows]

    def _likeness(self, rows: Array) -> Array:
        """(rows, rated books)."""
        model, rated = self._model, self._rows
        likeness = CONTENT * (model.content_vectors[rows] @ model.content_vectors[rated].T)
        likeness += AUDIENCE * (model.vectors[rows] @ model.vectors[rated].T)
        for share, groups in ((AUTHOR, model.lead_authors), (SERIES, model.series)):
            likeness[same_group(groups[rows], groups[rated])] += share
        return likeness + GENEROSITY

    @cached_property
    def _surprises(self) -> Array:
        kernel = self._likeness(self._rows)
        kernel += MOOD * np.exp(np.abs(self._ages[:, None] - self._ages) * np.log(MOOD_DECAY))
        kernel[np.diag_indices(len(kernel))] += 1
        return np.linalg.solve(kernel, self._stars - self.expected(self._rows))

    def __call__(self, rows: Array) -> Array:
        stars = self.expected(rows)
        if len(self._rows) and not np.isnan(self._model.mean_stars):
            stars = stars + (self._likeness(rows) + MOOD * MOOD_DECAY**self._ages) @ self._surprises
        return stars.clip(LOWEST, HIGHEST)


def baseline(reading: Reading, rows: Array) -> Array:
    """What the classic methods centre on: the book's standing plus the reader's generosity."""
    model, books = reading.model, reading.books
    if not model.centring:
        return np.zeros(len(rows))
    gaps = books.stars - model.mean_stars - model.star_biases[books.books]
    gaps = gaps[~np.isnan(gaps)]
    return model.mean_stars + model.star_biases[rows] + gaps.sum() / (len(gaps) + 1 / GENEROSITY)


def weighted_mean(reading: Reading, rows: Array, sums: Array, weights: Array, damp: float) -> Array:
    """A classic prediction, from the neighbours' summed departures from their baselines."""
    model = reading.model
    if not model.centring:
        return np.divide(sums, weights, out=np.full(len(rows), np.nan), where=weights > 0)
    departures = sums / np.maximum(weights + damp * model.shrinkage, 1e-9)
    return (baseline(reading, rows) + departures).clip(LOWEST, HIGHEST)
