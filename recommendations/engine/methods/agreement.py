"""How closely two sets of ratings agree, over what both have rated.

Each function compares many pairs at once: `pairs` says which pair each shared rating is of.
"""

import numpy as np

from ..tables import Array, totals


def _trust(pairs: Array, count: int, shrinkage: float) -> Array:
    shared = np.bincount(pairs, minlength=count)
    return shared / np.maximum(shared + shrinkage, 1)


def cosine_similarity(
    pairs: Array, mine: Array, theirs: Array, count: int, shrinkage: float
) -> Array:
    lengths = np.sqrt(totals(pairs, mine**2, count) * totals(pairs, theirs**2, count))
    cosines = totals(pairs, mine * theirs, count) / np.maximum(lengths, 1e-9)
    return cosines * _trust(pairs, count, shrinkage)


def euclidean_similarity(pairs: Array, gaps: Array, count: int, shrinkage: float) -> Array:
    """1 / (1 + the root mean square gap in stars). A plain sum would punish sharing more."""
    shared = np.maximum(np.bincount(pairs, minlength=count), 1)
    distances = 2 * np.sqrt(totals(pairs, gaps**2, count) / shared)  # A strength of 1 is 2 stars.
    return _trust(pairs, count, shrinkage) / (1 + distances)
