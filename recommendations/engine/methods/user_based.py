"""User-based collaborative filtering (Resnick et al., 1994), on the reader's current ratings."""

import numpy as np

from ..interactions import LIKED, rating_values
from ..picks import LIKED_FROM_STARS, Reason, ReasonKind
from ..profile import Profile
from ..rules import Ranking, best_first
from ..stars import weighted_mean
from ..tables import Array, best, distinct, locate, totals
from .agreement import cosine_similarity, euclidean_similarity

POPULARITY_DISCOUNT = 0.35
FEWEST_ADMIRERS = 3
APPEARANCES = 4000  # How many of other people's ratings a request may search for neighbours.


def _candidates(profile: Profile, count: int) -> Array:
    """The stored neighbours, and those who share the most with the ratings as they are now."""
    model, books = profile.model, profile.books.books[profile.sources]
    entries = model.appearances.entries(books, APPEARANCES // max(len(books), 1))[1]
    places = model.appearances.items[entries]
    owners, shared = np.unique(model.history_owners[places], return_counts=True)
    readers = model.owner_ids[owners] > 0
    owners, shared = owners[readers], shared[readers]
    lengths = model.histories.starts[owners + 1] - model.histories.starts[owners]
    owners = owners[best(shared / np.sqrt(lengths + model.shrinkage), count + 1)]
    own = int(locate(model.owner_ids, profile.reader_id))
    if own >= 0:
        owners = np.union1d(owners, model.readers.rows[own])
    return owners[owners != own]


class Neighbourhood:
    """The readers most like this one, best first, and what they have read."""

    def __init__(self, profile: Profile) -> None:
        self._profile, model = profile, profile.model
        count = model.readers.rows.shape[1]
        candidates = _candidates(profile, count)
        pairs, places = model.histories.entries(candidates)
        values = rating_values(model.histories.weights[places], model.centring)
        own = np.full(model.size, np.nan, np.float32)
        own[profile.books.books] = profile.values
        mine = own[model.histories.items[places]]
        both = np.flatnonzero(~np.isnan(mine))
        if model.euclidean:
            gaps = mine[both] - values[both]
            scores = euclidean_similarity(pairs[both], gaps, len(candidates), model.shrinkage)
        else:
            scores = cosine_similarity(
                pairs[both], mine[both], values[both], len(candidates), model.shrinkage
            )
        top = best(scores, min(count, int((scores > 0).sum())))
        self.owners, self.similarities = candidates[top], scores[top]
        self._neighbours, self._places = model.histories.entries(self.owners)
        # Each entry's place among the books that they have had, which are far fewer than all.
        self._rows, self._books = distinct(model.histories.items[self._places], model.size)

    def _scores(self) -> Array:
        model = self._profile.model
        values = rating_values(model.histories.weights[self._places], model.centring)
        # Someone who has read everything would otherwise speak for the whole neighbourhood.
        voices = self.similarities / np.sqrt(np.bincount(self._neighbours))
        # Every neighbourhood has read the best sellers: they say little about this one.
        rarity = np.exp(-POPULARITY_DISCOUNT * model.log_popularity[self._rows])[self._books]
        return totals(self._books, values * voices[self._neighbours] * rarity, len(self._rows))

    def admired(self) -> Array:
        """A mask of the books that several neighbours liked, and that most who had them did.

        With fewer, a shelf would be a stranger's own reading list.
        """
        model = self._profile.model
        liked = model.histories.weights[self._places] >= LIKED
        admirers = totals(self._books, liked, len(self._rows))
        readers = np.bincount(self._books)
        admired = np.zeros(model.size, bool)
        admired[self._rows] = (admirers >= FEWEST_ADMIRERS) & (2 * admirers > readers)
        return admired

    def _ratings(self) -> tuple[Array, Array, Array]:
        stars = self._profile.model.history_stars[self._places].astype(np.float64)
        rated = ~np.isnan(stars)
        return self._neighbours[rated], self._books[rated], stars[rated]

    def predict_stars(self, rows: Array) -> Array:
        """The similarity-weighted mean of the ratings of the neighbours who rated each book."""
        model = self._profile.model
        neighbours, books, stars = self._ratings()
        books = self._rows[books]
        if model.centring:
            stars = stars - model.mean_stars - model.star_biases[books]
            generosity = totals(neighbours, stars, 0) / (np.bincount(neighbours) + 4)
            stars -= generosity[neighbours]
        weights = self.similarities[neighbours]
        sums = totals(books, stars * weights, model.size)[rows]
        return weighted_mean(
            self._profile, rows, sums, totals(books, weights, model.size)[rows], 0.5
        )

    def reasons(self, rows: Array) -> list[Reason]:
        """With the neighbours' average only when it is high, and enough of them hide each one."""
        model = self._profile.model
        _, books, stars = self._ratings()
        places = self._rows.searchsorted(rows)
        counts = np.bincount(books, minlength=len(self._rows))[places].tolist()
        sums = totals(books, stars, len(self._rows))[places].tolist()
        enough = max(model.smallest_group, 1)
        means = (
            round(total / n, 1) if n >= enough else 0 for total, n in zip(sums, counts, strict=True)
        )
        return [
            Reason(ReasonKind.READERS_LIKE_YOU, stars=mean if mean >= LIKED_FROM_STARS else None)
            for mean in means
        ]

    def ranking(self, among: Array) -> Ranking:
        books = self._profile.books
        # Looks, wishes and shared dislikes are no taste in common.
        scores = self._scores() * (books.opened & (books.strengths > 0)).any()
        batches = best_first(scores, among[self._rows] & (scores > 0))
        of_rows = ((self._rows[places], values) for places, values in batches)
        return Ranking(of_rows, self.reasons, self.predict_stars)
