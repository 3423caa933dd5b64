"""How good a set of shelves is, with the half-widths of 95% confidence intervals."""

from collections.abc import Sequence, Set
from typing import Any

import numpy as np

from ..tables import Array

SHELF = 10
Z_95 = 1.96
RESAMPLES = 200
_GAINS = 1 / np.log2(np.arange(SHELF) + 2)


def _margin(values: Array) -> float:
    return float(Z_95 * values.std() / np.sqrt(len(values)))


def _coverage_margin(shelves: Sequence[Sequence[int]], size: int) -> float:
    """From random halves of the readers, since coverage is no mean over them."""
    readers = np.arange(len(shelves)).repeat([len(shelf) for shelf in shelves])
    books = np.array([row for shelf in shelves for row in shelf], int)
    random = np.random.default_rng(0)
    halves = (random.random(len(shelves)) < 0.5 for _ in range(RESAMPLES))
    covered = [np.count_nonzero(np.bincount(books[half[readers]])) for half in halves]
    return float(Z_95 * np.std(covered) / size)


def ranking_measures(
    shelves: Sequence[Sequence[int]], liked: Sequence[Set[int]], readership: Array
) -> dict[str, Any]:
    """From each reader's shelf and hidden liked books, as rows of the catalogue.

    Popularity bias is the share of all reading that goes to books less read than a pick: 0.5
    for picks as well known as what people read, and near 1 for nothing but best sellers.
    """
    shelves = [shelf[:SHELF] for shelf in shelves]
    hits = np.zeros((len(shelves), SHELF))
    found: set[int] = set()
    for row, (shelf, books) in enumerate(zip(shelves, liked, strict=True)):
        hits[row, : len(shelf)] = [book in books for book in shelf]
        found |= books & set(shelf)
    wanted = np.array([len(books) for books in liked])
    ordered = np.sort(readership)
    below = np.append(0, ordered.cumsum()) / max(ordered.sum(), 1)
    ties = ordered.searchsorted(readership), ordered.searchsorted(readership, "right")
    percentile = (below[ties[0]] + below[ties[1]]) / 2
    by_reader = {
        "ndcg": hits @ _GAINS / _GAINS.cumsum()[np.minimum(wanted, SHELF) - 1],
        "recall": hits.sum(axis=1) / wanted,
        "precision": hits.mean(axis=1),
        "hit_rate": hits.max(axis=1),
        "popularity_bias": np.array([percentile[shelf].mean() for shelf in shelves if shelf]),
    }
    shown = {book for shelf in shelves for book in shelf}
    return {
        **{name: float(each.mean()) if len(each) else None for name, each in by_reader.items()},
        "coverage": len(shown) / len(readership),
        "books_hit": len(found),
        "margins": {
            **{name: _margin(each) for name, each in by_reader.items() if len(each)},
            "coverage": _coverage_margin(shelves, len(readership)),
        },
    }


def rmse(errors: Sequence[Array]) -> tuple[float, float] | None:
    """With its margin, from each reader's errors: those of one reader are not independent."""
    squares = np.array([np.nansum(each**2) for each in errors])
    counts = np.array([np.isfinite(each).sum() for each in errors])
    if not counts.any():
        return None
    mean = squares.sum() / counts.sum()
    root = float(np.sqrt(mean))
    return root, _margin((squares - mean * counts) / counts.mean()) / max(2 * root, 1e-9)
