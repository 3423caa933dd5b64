"""A vector for each book, trained so that a run of books points at those read next.

A book's vector is the sum of one of its own and one for each of its terms, so a book with few
readers borrows from its author, genres and keywords, and a new one needs no readers at all.
The loss is a sampled softmax, as in two-tower retrieval (Yi et al., 2019).
"""

from collections.abc import Mapping

import numpy as np
from scipy import sparse

from ..tables import Array, Arrays, SparseRows, best, places_in_runs, totals
from .dataset import Dataset
from .products import Matrix, matrix_of, unit_rows, unit_vectors

DIMENSIONS = 48
MOST_TERMS = 30
OWN_WEIGHT = 0.3
PAST = -np.arange(20), 0.87 ** np.arange(20)
FUTURE = np.arange(1, 31), 0.96 ** np.arange(30)
SHARPNESS = 10.5
BATCH, NEGATIVES = 1024, 1536
FEWEST_STEPS, MOST_STEPS = 20, 160
RATE = 0.035
WELL_KNOWN = 12_000


def _main_terms(arrays: Mapping[str, Array]) -> Matrix:
    table = SparseRows.load(arrays, "terms")
    terms, rows = matrix_of(table, len(arrays["term_keys"])), table.entry_rows()
    order = np.argsort(rows - table.weights.astype(np.float64) / 2, kind="stable")
    terms.data[order[places_in_runs(rows) >= MOST_TERMS]] = 0
    terms.eliminate_zeros()
    return unit_rows(terms)


def _runs(data: Dataset, centres: Array, window: tuple[Array, Array]) -> Matrix:
    """(centres, books): the weighted mean of the books in a window of each centre's history."""
    steps, nearness = window
    places, inside = data.around(centres, steps)
    weights = inside * nearness * np.maximum(0.4 + data.books.strengths[places], 0.1)
    weights /= weights.sum(axis=1, keepdims=True) + 1e-9
    starts = np.concatenate([[0], inside.sum(axis=1).cumsum()])
    runs = SparseRows(
        starts, data.histories.items[places[inside]], weights[inside].astype(np.float32)
    )
    return matrix_of(runs, data.size)


def _narrowed(matrix: Matrix, used: Array) -> Matrix:
    """Only the columns of a mask, which must include all that have entries."""
    columns = (used.cumsum(dtype=np.int32) - 1)[matrix.indices]
    return Matrix((matrix.data, columns, matrix.indptr), shape=(matrix.shape[0], int(used.sum())))


def gradients(sums: Array, past: Matrix, future: Matrix, negatives: Array) -> Array:
    """The loss's gradient for books' unnormalised vectors, but for a constant factor."""
    lengths = np.sqrt(np.einsum("ij,ij->i", sums, sums))[:, None] + 1e-6
    vectors = sums / lengths
    contexts, others = past @ vectors, vectors[negatives]
    odds = (SHARPNESS * contexts) @ others.T
    np.exp(odds, out=odds)
    shares = 1 / odds.sum(axis=1, keepdims=True)
    gradient = past.T @ (odds @ others * shares - future @ vectors) - future.T @ contexts
    gradient[negatives] += odds.T @ (contexts * shares)
    gradient -= vectors * np.einsum("ij,ij->i", gradient, vectors)[:, None]
    return gradient / lengths


def _train(data: Dataset, parts: Matrix, counts: Array) -> Array:
    """(parts, dimensions), by RMSProp on only the rows that each batch touches."""
    random = np.random.default_rng(0)
    table = random.standard_normal((parts.shape[1], DIMENSIONS), np.float32) * np.float32(0.05)
    centres = data.appearances.items[data.steps_from_end[data.appearances.items] > 0]
    if not len(centres):
        return table
    variances = np.zeros(len(table), np.float32)
    rarity = (counts + 1) ** -0.7
    steps = int(np.clip(len(centres) // 500, FEWEST_STEPS, MOST_STEPS))
    for step in range(1, steps + 1):
        batch = random.choice(centres, min(BATCH, len(centres)))
        past, future = _runs(data, batch, PAST), _runs(data, batch, FUTURE)
        draws = random.exponential(size=data.size) * rarity
        negatives = np.argpartition(draws, min(NEGATIVES, data.size) - 1)[:NEGATIVES]
        books = np.zeros(data.size, bool)
        books[past.indices] = books[future.indices] = books[negatives] = True
        mix = parts[books]
        used = np.zeros(len(table), bool)
        used[mix.indices] = True
        mix, rows = _narrowed(mix, used), np.flatnonzero(used)
        weights = table[rows]
        past, future = _narrowed(past, books), _narrowed(future, books)
        gradient = mix.T @ gradients(mix @ weights, past, future, (books.cumsum() - 1)[negatives])
        variances *= 0.95
        variances[rows] += 0.05 * np.einsum("ij,ij->i", gradient, gradient) / DIMENSIONS
        rate = RATE * min(1, 2.05 - 2 * step / steps)
        gradient *= (rate / (np.sqrt(variances[rows] / (1 - 0.95**step)) + 1e-6))[:, None]
        table[rows] = weights - gradient
    return table


def embedding(data: Dataset, arrays: Mapping[str, Array]) -> Arrays:
    """From the content profiles' arrays."""
    counts = totals(data.books.books, data.trust, data.size)
    own = sparse.diags_array(OWN_WEIGHT * np.sqrt(counts / (counts + 10)), shape=(data.size,) * 2)
    parts = sparse.hstack([own.tocsr(), _main_terms(arrays)], format="csr").astype(np.float32)
    table = _train(data, parts, counts)
    vectors, well_known = unit_vectors(parts @ table), np.sort(best(counts, WELL_KNOWN))
    return {
        "book_vectors": vectors,
        "well_known": well_known,
        "well_known_vectors": vectors[well_known],
        "term_vectors": table[data.size :].astype(np.float16),
    }


def with_more_books(arrays: Mapping[str, Array]) -> Arrays:
    """Vectors for the books that have terms but no vector yet."""
    known = arrays["book_vectors"]
    sums = _main_terms(arrays)[len(known) :] @ arrays["term_vectors"].astype(np.float32)
    return {"book_vectors": np.vstack([known, unit_vectors(sums)])}
