"""Content-based filtering: a profile of genres, authors, keywords and words, from ratings."""

import numpy as np

from ..picks import Reason, ReasonKind, TasteProfile
from ..profile import Profile
from ..rules import Ranking, best_first
from ..tables import Array, SparseRows, best

PROFILE_TERMS = 200
TASTE_ENTRIES = 50


def shares(table: SparseRows, profile: Profile, size: int) -> Array:
    """The reader's ratings summed by column, as signed shares of the whole."""
    sums = table.combine(profile.books.books, profile.values, size)
    return sums / max(np.abs(sums).sum(), 1e-9)


def ranking(profile: Profile, among: Array) -> Ranking:
    """A book scores the sum of its terms' shares."""
    model = profile.model
    by_term = shares(model.terms, profile, model.term_count)
    terms = np.flatnonzero(by_term)
    terms = terms[best(np.abs(by_term[terms]), PROFILE_TERMS)]
    scores = model.books_by_term.combine(terms, by_term[terms], model.size)

    def reason(row: int) -> Reason:
        own = model.terms.combine(np.array([row]), np.ones(1), model.term_count)
        books = profile.books.books[profile.sources]
        closest = books[(model.terms.dot(books, own) * profile.values[profile.sources]).argmax()]
        return Reason(ReasonKind.SIMILAR_CONTENT, int(model.book_ids[closest]))

    batches = best_first(scores, among & (scores > 0))
    return Ranking(batches, lambda rows: [reason(row) for row in rows])


def taste(profile: Profile) -> TasteProfile:
    def strongest(table: SparseRows, keys: Array) -> dict:
        values = shares(table, profile, len(keys))
        rows = best(np.abs(values), min(TASTE_ENTRIES, int(np.count_nonzero(values))))
        rows = rows[np.argsort(-values[rows], kind="stable")]
        values = values[rows] / np.abs(values[rows]).sum()
        return dict(zip(keys[rows].tolist(), values.tolist(), strict=True))

    model = profile.model
    return TasteProfile(
        genres=strongest(model.genres, model.genre_ids),
        authors=strongest(model.authors, model.author_ids),
        keywords=strongest(model.keywords, model.keyword_names),
    )
