"""Item-based collaborative filtering (Sarwar et al., 2001)."""

import numpy as np

from ..picks import Reason
from ..reading import Reading
from ..rules import Ranking, best_first
from ..stars import baseline, weighted_mean
from ..tables import Array


def predict_stars(reading: Reading, rows: Array) -> Array:
    """The similarity-weighted mean of the reader's ratings of each book's neighbours."""
    rated = reading.books[~np.isnan(reading.books.stars)]
    similarities = reading.model.similar.between(rows, rated.books)
    sums = similarities @ (rated.stars - baseline(reading, rated.books))
    return weighted_mean(reading, rows, sums, similarities.sum(axis=1), damp=0.03)


def ranking(reading: Reading, among: Array) -> Ranking:
    """By summed similarity: the mean would put first a book with one faint, loved neighbour."""
    similar, books = reading.model.similar, reading.books.books
    scores = np.zeros(reading.model.size, np.float32)
    similar.add_to(scores, books, reading.values)

    def reasons(rows: Array) -> list[Reason]:
        shares = similar.between(books, rows) * reading.values[:, None]
        return [reading.because_of(place) for place in shares.argmax(axis=0)]

    batches = best_first(scores, among & (scores > 0))
    return Ranking(batches, reasons, lambda rows: predict_stars(reading, rows))
