"""Item-based collaborative filtering (Sarwar et al., 2001)."""

import numpy as np

from ..picks import Reason
from ..profile import Profile
from ..rules import Ranking, best_first
from ..stars import baseline, weighted_mean
from ..tables import Array


def predict_stars(profile: Profile, rows: Array) -> Array:
    """The similarity-weighted mean of the reader's ratings of each book's neighbours."""
    rated = profile.books[~np.isnan(profile.books.stars)]
    similarities = profile.model.similar.between(rows, rated.books)
    sums = similarities @ (rated.stars - baseline(profile, rated.books))
    return weighted_mean(profile, rows, sums, similarities.sum(axis=1), damp=0.03)


def ranking(profile: Profile, among: Array) -> Ranking:
    """By summed similarity: the mean would put first a book with one faint, loved neighbour."""
    similar, books = profile.model.similar, profile.books.books
    scores = np.zeros(profile.model.size, np.float32)
    similar.add_to(scores, books, profile.values)

    def reasons(rows: Array) -> list[Reason]:
        shares = similar.between(books, rows) * profile.values[:, None]
        return [profile.because_of(place) for place in shares.argmax(axis=0)]

    batches = best_first(scores, among & (scores > 0))
    return Ranking(batches, reasons, lambda rows: predict_stars(profile, rows))
