"""Which books, and which readers, are alike by who read what."""

from collections.abc import Mapping

import numpy as np
from scipy import sparse

from ..blocks import Pending
from ..inputs import Signal
from ..interactions import rating_values
from ..methods.agreement import euclidean_similarity
from ..options import Options
from ..sorting import locate_many
from ..tables import Array, Arrays, Links, SparseRows
from .dataset import Dataset
from .ease import ease_weights
from .products import (
    Matrix,
    links_matrix,
    matrix_of,
    nearest_rows,
    strongest,
    top_products,
    unit_rows,
    with_values,
)
from .sequences import AFTER, NEARBY, books_within

TERM_WEIGHT = 2
TOGETHER = 24
LEAST_SHARED = 0.3  # The worth of one receipt of 13 lines, or of two of 26.
READER_BUDGETS = 3e9, 2e10


def _cosines(by_book: Matrix, shrinkage: float, width: int) -> Links:
    units = unit_rows(by_book, shrinkage)
    return top_products(units, units.T.tocsr(), width)()


def _by_distance(by_book: Matrix, candidates: Links, shrinkage: float) -> Links:
    """Weigh each book's candidates by Euclidean distance over the readers whom they share."""
    count, width = candidates.rows.shape
    scores = np.zeros((count, width), np.float32)
    theirs = np.full(by_book.shape[1], np.nan, np.float32)
    for row in np.flatnonzero(candidates.weights[:, 0]):
        own = slice(by_book.indptr[row], by_book.indptr[row + 1])
        others = by_book[candidates.rows[row]]
        theirs[by_book.indices[own]] = by_book.data[own]
        gaps = theirs[others.indices] - others.data
        theirs[by_book.indices[own]] = np.nan
        shared = ~np.isnan(gaps)
        owners = np.arange(width).repeat(np.diff(others.indptr))[shared]
        scores[row] = euclidean_similarity(owners, gaps[shared], width, shrinkage)
    return strongest(scores * (candidates.weights > 0), width, np.arange(count), candidates.rows)


def bought_together(data: Dataset, options: Options) -> Arrays:
    activity = data.snapshot.activity
    lines = np.flatnonzero(activity.receipts)
    books = locate_many(data.snapshot.books.ids, activity.book_ids[lines])
    receipts, columns = np.unique(activity.receipts[lines][books >= 0], return_inverse=True)
    baskets = Matrix(
        (np.ones(len(columns)), (books[books >= 0], columns)), shape=(data.size, len(receipts))
    )
    # A school's order of forty titles says less about any two of them than a pair does.
    sizes = np.bincount(baskets.indices)[baskets.indices]
    baskets = with_values(baskets, np.minimum(1, 4 / sizes) ** 0.5)
    units = unit_rows(baskets, options.shrinkage)
    links = top_products(units, units.T.tocsr(), TOGETHER)()
    lengths = baskets.sum(axis=1) / np.maximum(units.sum(axis=1), 1e-12)
    shared = links.weights * lengths[:, None] * lengths[links.rows]
    loans = np.count_nonzero(activity.signals[lines] == Signal.BORROWED)
    return {
        **Links(links.rows, links.weights * (shared >= LEAST_SHARED)).saved_as("together"),
        "together_by_loans": np.array([2 * loans > len(lines)]),
    }


def start_nearby_books(data: Dataset, options: Options) -> Pending[Arrays]:
    width = options.book_neighbours
    nearby = books_within(data, NEARBY, 2 * width)
    after = books_within(data, AFTER, (width + 1) // 2)
    return lambda: nearby().saved_as("nearby") | after().saved_as("after")


def book_cosines(data: Dataset, options: Options) -> Links:
    values = rating_values(data.books.strengths, options.centring)
    return _cosines(data.matrix(values).T.tocsr(), options.shrinkage, options.book_neighbours)


def ease_links(data: Dataset, arrays: Mapping[str, Array], similar: Links) -> Links:
    """Terms join in as if they were readers (Jeunen et al., 2020), to help seldom-read books."""
    # Two books say less about each other when they are two of a thousand.
    say = (np.diff(data.histories.starts) / 25 + 0.2) ** -0.25
    had = data.matrix(np.clip(0.7 + 0.4 * data.books.strengths, 0.3, 1) * say[data.owners])
    terms = unit_rows(matrix_of(SparseRows.load(arrays, "terms"), len(arrays["term_keys"])))
    by_book = sparse.hstack([had.T.tocsr(), TERM_WEIGHT * terms], format="csr")
    del had, terms
    related = links_matrix(similar) + 0.2 * links_matrix(Links.load(arrays, "content"))
    return ease_weights(by_book, related, width=similar.rows.shape[1])


def book_similarity(data: Dataset, arrays: Mapping[str, Array], options: Options) -> Arrays:
    """From the content profiles' arrays."""
    similar = book_cosines(data, options)
    ease = ease_links(data, arrays, similar)
    if options.similarity == "euclidean":
        values = rating_values(data.books.strengths, options.centring)
        similar = _by_distance(
            data.matrix(values, by_trust=False).T.tocsr(), similar, options.shrinkage
        )
    return similar.saved_as("similar") | ease.saved_as("ease")


def reader_vectors(data: Dataset, options: Options) -> Matrix:
    values = rating_values(data.books.strengths, options.centring) * (data.books.owners > 0)
    return unit_rows(data.matrix(values), options.shrinkage)


def start_reader_similarity(data: Dataset, options: Options) -> Pending[Arrays]:
    """Each reader's likeliest neighbours. A request weighs them against the current ratings."""
    links = nearest_rows(reader_vectors(data, options), options.reader_neighbours, *READER_BUDGETS)
    return lambda: links().saved_as("readers")
