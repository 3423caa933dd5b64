"""Predicted stars: the book's mean in the shop, corrected by the reader's own ratings.

The correction is a Gaussian process: a reader's surprises carry over to books by the same
author, of the same series, alike in content or audience, and to whatever they rate next.
"""

import math
from functools import cached_property

import numpy as np

from .profile import Profile
from .tables import Array, same_group, totals

LOWEST, HIGHEST = 0.5, 5.0
# The variance that each kind of similarity explains, as a share of what nothing explains.
GENEROSITY, MOOD, AUTHOR, SERIES, CONTENT, AUDIENCE = 0.25, 0.1, 0.25, 0.2, 0.15, 0.15
MOOD_DECAY = 0.95


class StarPredictor:
    def __init__(self, profile: Profile) -> None:
        self._model = profile.model
        places = profile.sources[~np.isnan(profile.books.stars[profile.sources])]
        self._rows, self._stars = profile.books.books[places], profile.books.stars[places]
        ordered = profile.books.in_order[places]
        self._ages = (ordered[::-1].cumsum()[::-1]).astype(np.float32)

    def expected(self, rows: Array) -> Array:
        """What an average reader would give; NaN in a shop without ratings."""
        return self._model.mean_stars + self._model.star_biases[rows]

    @cached_property
    def _corrections(self) -> tuple[float, list[Array], list[Array]]:
        """What the reader's surprises add to every book, along each vector, and to each group."""
        model, rated = self._model, self._rows
        vectors = [
            (CONTENT, model.content_vectors.take(rated, axis=0)),
            (AUDIENCE, model.vectors.take(rated, axis=0)),
        ]
        groups = [
            (AUTHOR, model.lead_authors[rated], len(model.author_ids)),
            (SERIES, model.series[rated], len(model.series_ids)),
        ]
        kernel = np.abs(self._ages[:, None] - self._ages)
        kernel = MOOD * np.exp(kernel * math.log(MOOD_DECAY)) + GENEROSITY
        for share, each in vectors:
            kernel += (share * each) @ each.T
        for share, each, _ in groups:
            kernel.ravel()[same_group(each, each).ravel().nonzero()] += share
        kernel.ravel()[:: len(rated) + 1] += 1
        surprises = np.linalg.solve(kernel, self._stars - self.expected(rated))
        return (
            float((GENEROSITY + MOOD * MOOD_DECAY**self._ages) @ surprises),
            [share * surprises @ each for share, each in vectors],
            # A book in no group has -1, which reads the 0 at the end.
            [
                totals(each[each >= 0], share * surprises[each >= 0], count + 1)
                for share, each, count in groups
            ],
        )

    def __call__(self, rows: Array) -> Array:
        model, stars = self._model, self.expected(rows)
        if len(self._rows) and not math.isnan(model.mean_stars):
            to_all, (content, audience), (by_author, by_series) = self._corrections
            stars += model.content_vectors.take(rows, axis=0) @ content + to_all
            stars += model.vectors.take(rows, axis=0) @ audience
            stars += by_author[model.lead_authors[rows]] + by_series[model.series[rows]]
        return np.minimum(np.maximum(stars, LOWEST), HIGHEST)


def baseline(profile: Profile, rows: Array) -> Array:
    """What the classic methods centre on: the book's mean plus the reader's generosity."""
    model, books = profile.model, profile.books
    if not model.centring:
        return np.zeros(len(rows))
    gaps = books.stars - model.mean_stars - model.star_biases[books.books]
    gaps = gaps[~np.isnan(gaps)]
    return model.mean_stars + model.star_biases[rows] + gaps.sum() / (len(gaps) + 1 / GENEROSITY)


def weighted_mean(profile: Profile, rows: Array, sums: Array, weights: Array, damp: float) -> Array:
    """A classic prediction, from the neighbours' summed departures from their baselines."""
    model = profile.model
    if not model.centring:
        return np.divide(sums, weights, out=np.full(len(rows), np.nan), where=weights > 0)
    departures = sums / np.maximum(weights + damp * model.shrinkage, 1e-9)
    return (baseline(profile, rows) + departures).clip(LOWEST, HIGHEST)
