"""Why the hybrid ranked a book: the kind of evidence whose removal costs it the most."""

import numpy as np

from ..methods.popular import popular_reason
from ..picks import Reason, ReasonKind
from ..reading import LASTING, RECENT
from ..tables import Array
from .features import CHANNELS, COLUMNS, NAMES, vector_of
from .scoring import Hybrid, Scored

# The prefixes of the features of each kind of evidence, from the most specific kind to the least.
KINDS = {
    "series": ("series_", "next_in_series"),
    "author": ("author_", "share_of_author_read"),
    "readers": ("ease_", "after_", "nearby_", "vector_", "direction_"),
    "content": ("content_", "subject_"),
    "genre": ("genre",),
    "trending": ("trending",),
    "popular": ("fame", "stars"),
}
_KEPT = np.array([[not name.startswith(p) for name in NAMES] for p in KINDS.values()])
_SOURCES = {
    "readers": vector_of(CHANNELS, ease=2, after=0.5, nearby=1.5, nearby_back=0.5, vector=0.5),
    "content": vector_of(CHANNELS, content=1, subject=0.3),
}
# An author's books share their readers, so the author is named on less than the most evidence.
AUTHOR_SHARE = 0.5


def contributions(hybrid: Hybrid, scored: Scored) -> Array:
    """(books, kinds): how far each score falls if one kind of evidence were merely ordinary.

    Ordinary is the mean of the reader's shortlist, since that is what a pick had to beat.
    """
    rivals = hybrid.shortlist.features
    ordinary = rivals.sum(axis=0) / max(len(rivals), 1)
    without = np.where(_KEPT, scored.features[:, None], ordinary).reshape(-1, len(NAMES))
    falls = hybrid.ranker(scored.features)[:, None] - hybrid.ranker(without).reshape(-1, len(KINDS))
    falls[:, list(KINDS).index("genre")] += scored.chosen
    return falls


def _reason(hybrid: Hybrid, scored: Scored, place: int, kind: str) -> Reason | None:
    """None if this kind of evidence has nothing definite to point to."""
    model, evidence, row = hybrid.model, hybrid.evidence, scored.rows[place]
    if kind == "series" and scored.channels[CHANNELS.index("series"), :, place].any():
        continues = scored.features[place, COLUMNS["next_in_series"]]
        wording = ReasonKind.NEXT_IN_SERIES if continues else ReasonKind.SAME_SERIES
        return Reason(wording, series_id=int(model.series_ids[model.series[row]]))
    if kind == "author" and scored.features[place, COLUMNS["author_lasting"]] > 0:
        author_id = int(model.author_ids[model.lead_authors[row]])
        return Reason(ReasonKind.SAME_AUTHOR, author_id=author_id)
    if kind in _SOURCES and len(evidence.books):
        weights = evidence.weights[[RECENT, LASTING, -1]].sum(axis=0)
        shares = _SOURCES[kind] @ scored.channels[:, :, place] * weights
        shares[evidence.books == row] = 0
        source = shares.argmax()
        if shares[source] <= 0:
            return None
        if scored.channels[CHANNELS.index("series"), source, place]:
            return _reason(hybrid, scored, place, "series")
        if kind == "readers":
            return hybrid.reading.because_of(hybrid.reading.sources[source])
        return Reason(ReasonKind.SIMILAR_CONTENT, int(model.book_ids[evidence.books[source]]))
    if kind == "genre" and len(genres := model.genres[row]):
        liking = evidence.genre_shares[0, genres] + np.isin(genres, hybrid.reading.favourite_genres)
        genre_id = int(model.genre_ids[genres[liking.argmax()]])
        return Reason(ReasonKind.GENRE, genre_id=genre_id) if liking.any() else None
    if kind == "trending" and model.trending_is_current and model.trending[row]:
        return Reason(ReasonKind.TRENDING)
    return popular_reason(model, row) if kind == "popular" else None


def reasons(hybrid: Hybrid, rows: Array) -> list[Reason]:
    model, scored = hybrid.model, hybrid.score(rows)
    kinds = list(KINDS)
    found = []
    for place, falls in enumerate(contributions(hybrid, scored)):
        falls[kinds.index("author")] /= AUTHOR_SHARE
        order = [kinds[k] for k in np.argsort(-falls, kind="stable") if falls[k] > 1e-4]
        if scored.features[place, COLUMNS["next_in_series"]] and not model.any_order[rows[place]]:
            order.insert(0, "series")  # Without the earlier volumes it would not be here at all.
        options = (_reason(hybrid, scored, place, kind) for kind in order)
        found.append(next(filter(None, options), None) or popular_reason(model, rows[place]))
    return found


def objection(hybrid: Hybrid, row: int) -> Reason | None:
    """The disliked book that holds this one back, if dislikes outweigh any one thing for it."""
    scored = hybrid.score(np.array([row]))
    pushes = hybrid.dislikes(scored.channels)[:, 0] * (hybrid.evidence.books != row)
    if pushes.sum() <= max(contributions(hybrid, scored).max(), 0):
        return None
    source = hybrid.evidence.books[pushes.argmax()]
    return Reason(ReasonKind.DISLIKED, int(hybrid.model.book_ids[source]))
