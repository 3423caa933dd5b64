"""EASE (Steck, 2019): the weights that best predict each book from a reader's other books.

The exact solution inverts a dense books × books matrix. Nearly all of a book's weight lies
among the books close to it, so a large catalogue is cut into cores of related books, and each
is solved together with a halo of its closest outsiders, after Steck's "Markov Random Fields
for Collaborative Filtering". Blocks share nothing, and time grows in step with the catalogue.
"""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import lapack

from ..blocks import start_blocks
from ..tables import Array, Arrays, Links, best
from .products import Matrix, joined, packed, strongest, unpacked, upper_gram

CORE = 1000
BLOCK = 2200
GROWTH = 100
POPULARITY_SCALING = 0.05
RIDGE = 80.0


def blocks(related: Matrix, counts: Array) -> Iterator[tuple[Array, int]]:
    """Each block's rows, and how many of them, from the first, are its core."""
    pending = counts > 0
    if pending.sum() <= BLOCK:
        if pending.any():
            yield np.flatnonzero(pending), int(pending.sum())
        return
    graph = related + related.T
    # Breaks ties, and starts each core at a well-read book.
    popularity = 1e-6 * counts / counts.max()
    while pending.any():
        closeness = popularity.copy()
        core = np.zeros(0, int)
        while len(core) < CORE and pending.any():
            rows = np.flatnonzero(pending)
            rows = rows[best(closeness[rows], min(GROWTH, 3 * len(core) + 1))]
            pending[rows] = False
            core = np.append(core, rows)
            closeness += graph[rows].sum(axis=0)
        closeness[core] = 0
        halo = best(closeness, BLOCK - len(core))
        yield np.append(core, halo[closeness[halo] > 0]), len(core)


def _inverse(gram: Array) -> Array:
    """Of a positive definite matrix, in its place. Both are given by their upper triangles."""
    factor, info = lapack.spotrf(gram.T, lower=True, overwrite_a=True)
    if info == 0:
        inverse, info = lapack.spotri(factor, lower=True, overwrite_c=True)
    # Some LAPACK builds let NaN through with no complaint. It always reaches the diagonal.
    if info != 0 or not np.isfinite(inverse.diagonal()).all():
        raise np.linalg.LinAlgError(f"EASE could not invert a block of books (LAPACK info {info}).")
    return inverse.T


def solve(by_book: Matrix, rows: Array, core: int, width: int) -> Links:
    """The strongest weights that lead from each book of the core."""
    gram = upper_gram(by_book[rows])
    scale = (gram.diagonal() + 1) ** POPULARITY_SCALING
    gram[np.diag_indices(len(rows))] += RIDGE
    upper = _inverse(gram)
    weights = upper[:core].copy()
    weights[:, :core] += upper[:core, :core].T
    weights *= -1 / (upper.diagonal() * scale)
    weights *= scale[:core, None]
    np.fill_diagonal(weights, 0)
    return strongest(weights, width, rows[:core], rows)


def ease_weights(by_book: Matrix, related: Matrix, width: int) -> Links:
    """From a (books, owners) matrix, and a (books, books) one that says which to solve together."""
    links = Links.empty(by_book.shape[0], width)
    plan = list(blocks(related, np.diff(by_book.indptr)))
    if not plan:
        return links
    given = {
        **packed(by_book, "by_book"),
        "rows": np.concatenate([rows for rows, _ in plan]),
        "cuts": np.cumsum([0, *(len(rows) for rows, _ in plan)]),
        "cores": np.array([core for _, core in plan]),
        "width": np.array(width),
    }
    solved = joined(start_blocks(ease_block, given, len(plan))())
    cores = np.concatenate([rows[:core] for rows, core in plan])
    links.rows[cores], links.weights[cores] = solved.rows, solved.weights
    return links


def ease_block(given: Arrays, number: int) -> Arrays:
    rows = given["rows"][slice(*given["cuts"][number : number + 2])]
    links = solve(unpacked(given, "by_book"), rows, given["cores"][number], int(given["width"]))
    return links.saved_as("found")
