"""How alike books are by description, period and length. Builds and requests share it."""

from collections.abc import Mapping

import numpy as np

from .tables import Array

BLURB_WEIGHT = 8.5
LEAST_COSINE = 0.1


def blurb_similarity(
    arrays: Mapping[str, Array], seeds: Array, rows: Array, cosines: Array
) -> Array:
    """(seeds, rows) on a log scale, from the cosines of their blurb vectors."""
    scores = BLURB_WEIGHT * cosines
    scores -= BLURB_WEIGHT + arrays["book_handicaps"][rows]
    traits = arrays["book_traits"]
    for own, others in zip(traits[seeds].T, traits.take(rows, axis=0).T.copy(), strict=True):
        gaps = own[:, None] - others
        scores -= np.abs(gaps, out=gaps)
    return scores
