"""Sparse linear algebra that is never dense in books × books."""

from typing import TypeAlias

import numpy as np
from scipy import linalg, sparse

from ..tables import Array, Links, Table, places_in_runs
from ..threads import in_parallel

Matrix: TypeAlias = sparse.csr_array
DENSE_CELLS = 4_000_000  # A product this small is done before numba would have been imported.
BLOCK_ROWS = 256
BLAS_ADVANTAGE = 50  # Dense multiplications in the time of one scattered one.


def matrix_of(table: Table, columns: int) -> Matrix:
    starts = table.starts.astype(np.int32)
    return Matrix((table.weights, table.items, starts), shape=(len(table), columns), copy=True)


def table_of(matrix: Matrix) -> Table:
    return Table(matrix.indptr, matrix.indices.astype(np.int32), matrix.data.astype(np.float32))


def with_values(matrix: Matrix, values: Array) -> Matrix:
    return Matrix((values.astype(np.float32), matrix.indices, matrix.indptr), shape=matrix.shape)


def scaled(matrix: Matrix, factors: Array) -> Matrix:
    """Each row times its factor."""
    return with_values(matrix, matrix.data * factors.repeat(np.diff(matrix.indptr)))


def unit_rows(matrix: Matrix, shrinkage: float = 0) -> Matrix:
    """Rows whose products are cosines. Shrinkage lengthens each as if by unshared entries."""
    squares = with_values(matrix, matrix.data**2)
    typical = squares.data.mean() if matrix.nnz else 0
    return scaled(matrix, 1 / np.sqrt(squares.sum(axis=1) + shrinkage * typical + 1e-12))


def unit_vectors(vectors: Array) -> Array:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return (vectors / np.maximum(lengths, 1e-6)).astype(np.float32)


def strongest(scores: Array, width: int, own_rows: Array, columns: Array | None = None) -> Links:
    """The largest positive scores in each row of a dense block, best first, as links."""
    if scores.shape[1] > width:
        places = np.argpartition(scores, -width, axis=1)[:, -width:]
        scores = np.take_along_axis(scores, places, 1)
    else:
        places = np.broadcast_to(np.arange(scores.shape[1]), scores.shape)
    order = np.argsort(-scores, axis=1)
    places, scores = np.take_along_axis(places, order, 1), np.take_along_axis(scores, order, 1)
    if columns is not None:
        places = columns[places] if columns.ndim == 1 else np.take_along_axis(columns, places, 1)
    rows = own_rows.astype(np.int32)[:, None].repeat(width, 1)
    weights = np.zeros(rows.shape, np.float32)
    found = scores.shape[1]
    rows[:, :found] = np.where(scores > 0, places, rows[:, :found])
    weights[:, :found] = np.maximum(scores, 0)
    return Links(rows, weights)


def _common(left_uses: Array, right_uses: Array, cells: int) -> Array:
    """The inner indices that so many rows use that BLAS is faster, if that saves time at all."""
    savings = left_uses.astype(float) * right_uses - cells / BLAS_ADVANTAGE
    return (savings > 0) & (savings.clip(0).sum() > cells)


def top_products(left: Matrix, right: Matrix, width: int, first_row: int = 0) -> Links:
    """The largest entries in each row of left @ right, but for the row's own column."""
    count, size = left.shape[0], right.shape[1]
    own_rows = np.arange(first_row, first_row + count)
    if not (left.nnz and right.nnz):
        return Links.empty(count, width, first_row)
    if count * size <= DENSE_CELLS:
        scores = (left @ right).toarray()
        scores[np.arange(count), own_rows] = 0
        return strongest(scores, width, own_rows)

    from . import kernels

    common = _common(
        np.bincount(left.indices, minlength=left.shape[1]), np.diff(right.indptr), count * size
    )
    head_left, head_right = left[:, common].toarray(), right[common].toarray()
    if common.any():
        left, right = left[:, ~common], right[~common]
    # One set of types means one compilation; unsigned indices need no check for negatives.
    first, second = (
        (m.indptr.astype(np.uint32), m.indices.astype(np.uint32), m.data.astype(np.float32))
        for m in (left, right)
    )
    links = Links.empty(count, width, first_row)

    def work(begin: int) -> None:
        block = slice(begin, begin + BLOCK_ROWS)
        head = head_left[block] @ head_right if common.any() else np.zeros((0, size))
        head = head.astype(np.float32, copy=False)
        kernels.top_products(
            first, second, head, begin, first_row + begin, links.rows[block], links.weights[block]
        )
        ordered = strongest(links.weights[block], width, own_rows[block], links.rows[block])
        links.rows[block], links.weights[block] = ordered.rows, ordered.weights

    in_parallel(work, range(0, count, BLOCK_ROWS))
    return links


def nearest_rows(vectors: Matrix, width: int, budget: float, exact_budget: float = 0) -> Links:
    """Each row's best matches by dot product, in about `budget` multiplications at most.

    An exact answer may cost up to `exact_budget`. Past both, the most common columns keep only
    their heaviest entries: they cost the most and say the least.
    """
    postings = vectors.T.tocsr()
    lengths = np.diff(postings.indptr).astype(np.float64)
    cap = lengths.max(initial=0)
    cells = vectors.shape[0] ** 2
    exact = np.minimum(lengths**2, cells / BLAS_ADVANTAGE).sum() + cells <= exact_budget
    while not exact and cap > width and lengths @ np.minimum(lengths, cap) > budget:
        cap *= 0.9
    if cap < lengths.max(initial=0):
        columns = table_of(postings).entry_rows()
        order = np.argsort(columns - np.abs(postings.data, dtype=np.float64) / 2)
        postings.data[order[places_in_runs(columns) >= cap]] = 0
        postings.eliminate_zeros()
    return top_products(vectors, postings, width)


def links_matrix(links: Links) -> Matrix:
    count, width = links.rows.shape
    table = Table(np.arange(count + 1) * width, links.rows.ravel(), links.weights.ravel())
    matrix = matrix_of(table, count)
    matrix.eliminate_zeros()
    return matrix


def principal_axes(matrix: Matrix, count: int) -> Array:
    """(columns, count): the leading right singular vectors (Halko et al., 2011), or zeros."""
    axes = np.zeros((matrix.shape[1], count), np.float32)
    if not matrix.nnz:
        return axes
    basis = np.random.default_rng(0).standard_normal((matrix.shape[0], count + 16), np.float32)
    for _ in range(3):
        basis = matrix @ (matrix.T @ basis)
        basis = linalg.qr(basis, mode="economic", check_finite=False)[0]
    projected = matrix.T @ basis
    squares, rotation = np.linalg.eigh((projected.T @ projected).astype(np.float64))
    keep = np.flatnonzero(squares > 1e-5 * squares[-1])[::-1][:count]
    axes[:, : len(keep)] = projected @ (rotation[:, keep] / np.sqrt(squares[keep])).astype("f4")
    return axes
