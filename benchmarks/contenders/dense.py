"""EASE as Steck (2019) gives it: dense and unpruned, here by float32 Cholesky."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.linalg import lapack

from benchmarks.contenders import entry
from benchmarks.contenders.entry import Figures, Ratings


def fit(matrix: sparse.csr_matrix, ridge: float) -> Callable[[sparse.csr_matrix], NDArray[Any]]:
    """Gives a function from some readers' rows to their scores."""
    gram = (matrix.T @ matrix).toarray(order="F")
    gram[np.diag_indices(len(gram))] += ridge
    half = lapack.spotri(lapack.spotrf(gram, overwrite_a=True)[0], overwrite_c=True)[0]
    return lambda rows: -(rows @ half + rows @ half.T) / half.diagonal()


def shelves(ratings: Ratings) -> Figures:
    matrix = ratings.matrix()
    score, seconds = entry.timed(lambda: fit(matrix, ridge=100))
    read = matrix[ratings.sample]
    scores = score(read)
    scores[read.nonzero()] = -np.inf
    best = np.argpartition(-scores, entry.LONG_SHELF, axis=1)[:, : entry.LONG_SHELF]
    return {"seconds": seconds, "shelves": best.tolist()}


if __name__ == "__main__":
    entry.main(shelves)
