"""Sparse linear algebra that is never dense in books × books."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from scipy import linalg, sparse

from ..blocks import Pending, start_blocks
from ..tables import Array, Arrays, Links, SparseRows

Matrix: TypeAlias = sparse.csr_array
DENSE_CELLS = 4_000_000  # A product this small is done before numba would have been imported.
FEW_ENTRIES = 100_000  # And so is the Gram matrix of this many.
BLOCK_COST = 150_000_000  # Scattered multiplications: a tenth of a second or more.
STRIP_ROWS = 64  # Of a dense product, held at once.
TILE_COLUMNS = 10_000  # One row's sums then stay in the processor's nearest cache.
BLAS_ADVANTAGE = 50  # Dense multiplications in the time of one scattered one.


def matrix_of(table: SparseRows, columns: int) -> Matrix:
    starts = table.starts.astype(np.int32)
    return Matrix((table.weights, table.items, starts), shape=(len(table), columns), copy=True)


def table_of(matrix: Matrix) -> SparseRows:
    return SparseRows(
        matrix.indptr, matrix.indices.astype(np.int32), matrix.data.astype(np.float32)
    )


def with_values(matrix: Matrix, values: Array) -> Matrix:
    data = values.astype(np.float32, copy=False)
    return Matrix((data, matrix.indices, matrix.indptr), shape=matrix.shape)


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


def with_links_back(links: Links, new: Links) -> Links:
    """With new books' links appended. A book is found through others' links, so they link back."""
    known, width = links.rows.shape
    rows, weights = np.vstack([links.rows, new.rows]), np.vstack([links.weights, new.weights])
    for row, (neighbours, scores) in enumerate(zip(new.rows, new.weights, strict=True), known):
        old = neighbours[neighbours < known]
        merged = strongest(
            np.column_stack([weights[old], scores[neighbours < known]]),
            width,
            old,
            np.column_stack([rows[old], np.full(len(old), row)]),
        )
        rows[old], weights[old] = merged.rows, merged.weights
    return Links(rows, weights)


def _common(left_uses: Array, right_uses: Array, cells: int) -> Array:
    """The inner indices that so many rows use that BLAS is faster, if that saves time at all."""
    savings = left_uses.astype(float) * right_uses - cells / BLAS_ADVANTAGE
    return (savings > 0) & (savings.clip(0).sum() > cells)


def packed(matrix: Matrix, name: str) -> Arrays:
    """As plain arrays, for a batch."""
    starts, items, values = _unsigned(matrix)
    table = SparseRows(starts.view(np.int32), items.view(np.int32), values)
    return table.saved_as(name) | {f"{name}_shape": np.array(matrix.shape)}


def unpacked(given: Arrays, name: str) -> Matrix:
    table = SparseRows.load(given, name)
    return Matrix((table.weights, table.items, table.starts), shape=tuple(given[f"{name}_shape"]))


def _unsigned(matrix: Matrix) -> tuple[Array, Array, Array]:
    """One set of types means one compilation; unsigned indices need no check for negatives."""
    return (
        matrix.indptr.astype(np.int32, copy=False).view(np.uint32),
        matrix.indices.astype(np.int32, copy=False).view(np.uint32),
        matrix.data.astype(np.float32, copy=False),
    )


def cuts(costs: Array, each: float) -> Array:
    """Where each run of rows begins, and where the last ends, for runs that cost about `each`."""
    spent = costs.cumsum() - costs
    return np.append(np.flatnonzero(np.diff(spent // each, prepend=-1)), len(costs))


def joined(blocks: Sequence[Arrays]) -> Links:
    """From blocks that are each some links, saved as "found"."""
    return Links.stacked([Links.load(block, "found") for block in blocks])


def best_of_product(left: Matrix, right: Matrix, width: int, first_row: int) -> Links:
    """`top_products` here and now, for a product that is sparse."""
    from . import kernels

    links, nothing = (
        Links.empty(left.shape[0], width, first_row),
        np.zeros((0, right.shape[1]), "f4"),
    )
    heaps = links.rows, links.weights
    kernels.offer_products(_unsigned(left), _unsigned(right), nothing, 0, first_row, 0, heaps)
    kernels.sort_heaps(*heaps)
    return links


def _best_of_dense_product(left: Matrix, given: Arrays, width: int, first_row: int) -> Links:
    """A tile of columns at a time: BLAS for the common inner indices, and then the rest."""
    from . import kernels

    common, links = given["is_common"], Links.empty(left.shape[0], width, first_row)
    head, tail = left[:, common].toarray().astype(np.float32), _unsigned(left[:, ~common])
    for first in given["tiles"].tolist():
        right_head, right_tail = given[f"head_{first}"], _unsigned(unpacked(given, f"tail_{first}"))
        space = np.empty((STRIP_ROWS, right_head.shape[1]), np.float32)
        for row in range(0, len(head), STRIP_ROWS):
            strip = slice(row, row + STRIP_ROWS)
            dense = np.matmul(head[strip], right_head, out=space[: len(head) - row])
            heaps = links.rows[strip], links.weights[strip]
            kernels.offer_products(tail, right_tail, dense, row, first_row + row, first, heaps)
    kernels.sort_heaps(links.rows, links.weights)
    return links


def _tiles(right: Matrix, common: Array) -> Arrays:
    tiles = {"is_common": common, "tiles": np.arange(0, right.shape[1], TILE_COLUMNS)}
    head, tail = right[common].toarray(), right[~common]
    for first in tiles["tiles"].tolist():
        columns = slice(first, first + TILE_COLUMNS)
        tiles[f"head_{first}"] = np.ascontiguousarray(head[:, columns], np.float32)
        tiles |= packed(tail[:, columns], f"tail_{first}")
    return tiles


def best_of_small_product(left: Matrix, right: Matrix, width: int, first_row: int) -> Links:
    own_rows = np.arange(first_row, first_row + left.shape[0])
    scores = (left @ right).toarray()
    scores[own_rows - first_row, own_rows] = 0
    return strongest(scores, width, own_rows)


def top_products(left: Matrix, right: Matrix, width: int, first_row: int = 0) -> Pending[Links]:
    """The largest entries in each row of left @ right, but for the row's own column."""
    count, size = left.shape[0], right.shape[1]
    if not (left.nnz and right.nnz):
        return lambda: Links.empty(count, width, first_row)
    if count * size <= DENSE_CELLS:
        return lambda: best_of_small_product(left, right, width, first_row)

    lengths = np.diff(right.indptr)
    common = _common(np.bincount(left.indices, minlength=left.shape[1]), lengths, count * size)
    costs = with_values(left, np.ones(left.nnz, np.float32)) @ (lengths * ~common).astype("f4")
    # A sparse row costs more for each multiplication, and a dense one for its length.
    costs = np.minimum(4 * costs, costs + size, dtype=float) + size * common.any() + 200 * width
    given = {
        **packed(left, "left"),
        **(_tiles(right, common) if common.any() else packed(right, "right")),
        "cuts": cuts(costs, BLOCK_COST),
        "width": np.array(width),
        "first_row": np.array(first_row),
    }
    blocks = start_blocks(top_products_block, given, len(given["cuts"]) - 1)
    return lambda: joined(blocks())


def top_products_block(given: Arrays, number: int) -> Arrays:
    begin, end = given["cuts"][number : number + 2].tolist()
    left, width = unpacked(given, "left")[begin:end], int(given["width"])
    first_row = int(given["first_row"]) + begin
    if "tiles" in given:
        links = _best_of_dense_product(left, given, width, first_row)
    else:
        links = best_of_product(left, unpacked(given, "right"), width, first_row)
    return links.saved_as("found")


def upper_gram(matrix: Matrix) -> Array:
    """matrix @ matrix.T, dense. What lies below the diagonal is not to be relied on."""
    if matrix.nnz <= FEW_ENTRIES:
        return (matrix @ matrix.T).toarray()

    from . import kernels

    gram = np.zeros((matrix.shape[0],) * 2, np.float32)
    kernels.upper_gram(_unsigned(matrix), matrix.shape[1], gram)
    return gram


def nearest_rows(
    vectors: Matrix, width: int, budget: float, exact_budget: float = 0
) -> Pending[Links]:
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
        kept = int(np.ceil(cap))
        for column in np.flatnonzero(lengths > kept):
            entries = postings.data[postings.indptr[column] : postings.indptr[column + 1]]
            entries[np.argpartition(np.abs(entries), -kept)[:-kept]] = 0
        postings.eliminate_zeros()
    return top_products(vectors, postings, width)


def links_matrix(links: Links, columns: int = 0) -> Matrix:
    count, width = links.rows.shape
    table = SparseRows(np.arange(count + 1) * width, links.rows.ravel(), links.weights.ravel())
    matrix = matrix_of(table, columns or count)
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
