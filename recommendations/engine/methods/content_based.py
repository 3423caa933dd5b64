"""Content-based filtering: a profile of genres, authors, keywords and words, from ratings."""

import numpy as np

from ..picks import Reason, ReasonKind, TasteProfile
from ..reading import Reading
from ..rules import Ranking, best_first
from ..tables import Array, Table, best

PROFILE_TERMS = 200
TASTE_ENTRIES = 50


def shares(table: Table, reading: Reading, size: int) -> Array:
    """The reader's ratings summed by column, as signed shares of the whole."""
    sums = table.combine(reading.books.books, reading.values, size)
    return sums / max(np.abs(sums).sum(), 1e-9)


def ranking(reading: Reading, among: Array) -> Ranking:
    """A book scores the sum of its terms' shares."""
    model = reading.model
    profile = shares(model.terms, reading, model.term_count)
    terms = np.flatnonzero(profile)
    terms = terms[best(np.abs(profile[terms]), PROFILE_TERMS)]
    scores = model.books_by_term.combine(terms, profile[terms], model.size)

    def reason(row: int) -> Reason:
        own = model.terms.combine(np.array([row]), np.ones(1), model.term_count)
        books = reading.books.books[reading.sources]
        closest = books[(model.terms.dot(books, own) * reading.values[reading.sources]).argmax()]
        return Reason(ReasonKind.SIMILAR_CONTENT, int(model.book_ids[closest]))

    batches = best_first(scores, among & (scores > 0))
    return Ranking(batches, lambda rows: [reason(row) for row in rows])


def taste(reading: Reading) -> TasteProfile:
    def strongest(table: Table, keys: Array) -> dict:
        values = shares(table, reading, len(keys))
        rows = best(np.abs(values), min(TASTE_ENTRIES, int(np.count_nonzero(values))))
        rows = rows[np.argsort(-values[rows], kind="stable")]
        values = values[rows] / np.abs(values[rows]).sum()
        return dict(zip(keys[rows].tolist(), values.tolist(), strict=True))

    model = reading.model
    return TasteProfile(
        genres=strongest(model.genres, model.genre_ids),
        authors=strongest(model.authors, model.author_ids),
        keywords=strongest(model.keywords, model.keyword_names),
    )
