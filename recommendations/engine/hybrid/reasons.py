"""Why the hybrid ranked a book: the kind of evidence whose removal costs it the most."""

from functools import cached_property

import numpy as np

from ..inputs import Signal
from ..methods.popular import popular_reason
from ..picks import Reason, ReasonKind
from ..profile import LASTING, RECENT
from ..tables import Array
from .features import CAUSE_OF_COLUMN, CAUSES, CHANNELS, COLUMNS, NAMES, PLANES
from .scoring import Hybrid, Scored

# The first row keeps every feature, and each of the others leaves out one kind of evidence.
_KEPT = np.array([[own != kind for own in CAUSE_OF_COLUMN] for kind in ("", *CAUSES)])
_SOURCES = {
    kind: np.array([channel.source * (channel.cause == kind) for channel in CHANNELS], np.float32)
    for kind in ("readers", "content")
}
# An author's books share their readers, so the author is named on less than the most evidence.
AUTHOR_SHARE = 0.5
FAINTEST = 1e-4  # A smaller change of score may be rounding, and is no reason.
LEAST_OBJECTION = 0.01  # Every disliked book pushes a little, and most are not "close" at all.


def contributions(hybrid: Hybrid, scored: Scored) -> Array:
    """(books, kinds): how far each score falls if one kind of evidence were merely ordinary.

    Ordinary is the mean of the reader's shortlist, since that is what a pick had to beat.
    """
    rivals = hybrid.shortlist.features
    ordinary = rivals.sum(axis=0) / max(len(rivals), 1)
    without = np.where(_KEPT, scored.features[:, None], ordinary).reshape(-1, len(NAMES))
    scores = hybrid.ranker(without).reshape(-1, len(_KEPT))
    falls = scores[:, :1] - scores[:, 1:]
    falls[:, CAUSES.index("genre")] += scored.chosen
    return falls


class _Explainer:
    """Works out for all the scored books at once what their reasons may point to."""

    def __init__(self, hybrid: Hybrid, scored: Scored) -> None:
        self._hybrid, self._scored = hybrid, scored
        self._rows = scored.rows.tolist()
        self._continues = scored.features[:, COLUMNS["next_in_series"]].tolist()
        self._same_series = scored.channels[PLANES["series"]]
        self._sources: dict[str, tuple[list[int], list[float]]] = {}

    def reason(self, place: int, kinds: list[str]) -> Reason:
        """Of the first of these kinds of evidence that has something definite to point to."""
        model, row = self._hybrid.model, self._rows[place]
        if self._continues[place] and not model.marked_any_order[row]:
            kinds = ["series", *kinds]  # Without the earlier volumes it would not be here at all.
        for kind in kinds:
            if reason := self._of_kind(place, kind):
                return reason
        return popular_reason(model, row)

    def _of_kind(self, place: int, kind: str) -> Reason | None:
        hybrid, row = self._hybrid, self._rows[place]
        model, evidence = hybrid.model, hybrid.evidence
        if kind == "series" and np.count_nonzero(self._same_series[:, place]):
            continues = self._continues[place]
            wording = ReasonKind.NEXT_IN_SERIES if continues else ReasonKind.SAME_SERIES
            return Reason(wording, series_id=model.series_ids.item(model.series[row]))
        if kind == "author" and self._scored.features[place, COLUMNS["author_lasting"]] > 0:
            author_id = model.author_ids.item(model.lead_authors[row])
            return Reason(ReasonKind.SAME_AUTHOR, author_id=author_id)
        if kind in _SOURCES and len(evidence.books):
            sources, shares = self._strongest_sources(kind)
            source = sources[place]
            if shares[place] <= 0:
                return None
            if self._same_series[source, place]:
                return self._of_kind(place, "series")
            if kind == "readers":
                return hybrid.profile.because_of(hybrid.profile.sources[source])
            return Reason(ReasonKind.SIMILAR_CONTENT, model.book_ids.item(evidence.books[source]))
        if kind == "genre" and len(genres := model.genres[row]):
            liking = self._liked_genres[genres]
            genre_id = model.genre_ids.item(genres[liking.argmax()])
            return Reason(ReasonKind.GENRE, genre_id=genre_id) if liking.max() > 0 else None
        if kind == "trending" and model.trending_is_current and model.trending[row]:
            return Reason(ReasonKind.TRENDING)
        return popular_reason(model, row) if kind == "popular" else None

    @cached_property
    def _liked_genres(self) -> Array:
        """Positive for the genres chosen, and those that the taste page shows as liked."""
        profile, model = self._hybrid.profile, self._hybrid.model
        values = profile.values * (profile.books.signals != Signal.VIEWED)
        liking = model.genres.combine(profile.books.books, values, len(model.genre_ids))
        liking[profile.favourite_genres] = liking.max(initial=0) + 1
        return liking

    def _strongest_sources(self, kind: str) -> tuple[list[int], list[float]]:
        """For each book, the one in the history that gives it most of this kind, and how much."""
        if kind not in self._sources:
            evidence, scored = self._hybrid.evidence, self._scored
            weights = evidence.weights[RECENT] + evidence.weights[LASTING] + evidence.weights[-1]
            shares = _SOURCES[kind] @ scored.channels.T.swapaxes(1, 2) * weights
            shares[scored.rows[:, None] == evidence.books] = 0
            self._sources[kind] = shares.argmax(axis=1).tolist(), shares.max(axis=1).tolist()
        return self._sources[kind]


def reasons(hybrid: Hybrid, scored: Scored) -> list[Reason]:
    explainer = _Explainer(hybrid, scored)
    falls = contributions(hybrid, scored)
    falls[:, CAUSES.index("author")] /= AUTHOR_SHARE
    orders, counts = (
        (-falls).argsort(kind="stable").tolist(),
        (falls > FAINTEST).sum(axis=1).tolist(),
    )
    return [
        explainer.reason(place, [CAUSES[kind] for kind in order[:count]])
        for place, (order, count) in enumerate(zip(orders, counts, strict=True))
    ]


def objection(hybrid: Hybrid, scored: Scored) -> Reason | None:
    """The disliked book that holds one book back, if dislikes outweigh any one thing for it."""
    if scored.dislikes.item() <= LEAST_OBJECTION:
        return None
    pushes = hybrid.dislikes(scored.channels)[:, 0] * (hybrid.evidence.books != scored.rows[0])
    if pushes.sum() <= max(contributions(hybrid, scored).max(), LEAST_OBJECTION):
        return None
    source = hybrid.evidence.books[pushes.argmax()]
    return Reason(ReasonKind.DISLIKED, int(hybrid.model.book_ids[source]))


def signals(hybrid: Hybrid, rows: Array) -> list[dict[str, float]]:
    """Each book's score, what each kind of evidence adds, and the ranker's non-zero inputs."""
    names = ("score", *(f"adds_{kind}" for kind in CAUSES), "adds_dislikes", *NAMES)
    scored = hybrid.score(rows)
    columns = [scored.scores, contributions(hybrid, scored), -scored.dislikes, scored.features]
    return [
        {name: value for name, value in zip(names, values, strict=True) if value}
        for values in np.column_stack(columns).tolist()
    ]
