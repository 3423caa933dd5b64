"""A reader's history as the hybrid weighs it, and the rough score that makes the shortlist."""

import numpy as np

from ..profile import EARLIER, LASTING, Profile
from ..stars import StarPredictor
from ..tables import Array, totals

# The ways to weigh a history: at each of the profile's rates of decay, and by the best-loved books.
VIEWS = ("last", "latest", "recent", "earlier", "lasting", "favourites")
DAMPING = 0.3  # Keeps a history of one faint signal from counting as much as a firm one.
SHARPNESS = 8  # A few close books say more than many distant ones.
# The rough score only has to bring the right books within the ranker's sight.
ROUGH_LINKS = {"ease": 1.0, "nearby": 1.4, "content": 0.1, "blurb": 0.05}
ROUGH_VECTOR, ROUGH_AUTHOR, ROUGH_SERIES, ROUGH_GENRE = 0.04, 0.03, 0.15, 0.005
ROUGH_POPULARITY = 0.0008
ROUGH_SEASONS = np.array([4, 4], np.float32)
_ROUGH_VIEWS = (np.isin(VIEWS, ("latest", "recent", "lasting")) / 3).astype(np.float32)


class Evidence:
    def __init__(self, profile: Profile, continuations: Array, stars: StarPredictor) -> None:
        self.profile, self.model = profile, profile.model
        self.continuations, self.stars = continuations, stars
        places = profile.sources
        self.books = profile.books.books[places]
        self.strengths = profile.books.strengths[places]
        # Dislikes pull nothing: the ranker would learn that they too foretell what is read next.
        liking = np.maximum(self.strengths, 0)
        pull = np.sqrt(liking) * np.minimum(liking * 4, 1)
        self.recency = recency = profile.recency.take(places, axis=1)
        weights = np.concatenate([recency * pull, recency[None, EARLIER] * (liking * liking) ** 2])
        sums = weights.sum(axis=1, keepdims=True)
        self.weights = weights / (sums + DAMPING)  # (views, books)
        self.confidence = float(sums[LASTING, 0])  # About the number of books liked.
        self.vectors = self.model.vectors.take(self.books, axis=0)
        self.authors = self.model.lead_authors[self.books]
        self._genre_books, entries = self.model.genres.entries(self.books)
        self._genres = self.model.genres.items[entries]

    def genre_shares(self, view: int = LASTING) -> Array:
        """The share of the history in each genre, and then a 0 for books with none."""
        weights = self.weights[view][self._genre_books]
        return totals(self._genres, weights, len(self.model.genre_ids) + 1)

    def rough_scores(self) -> Array:
        """A cheap score for every book, to choose those that the ranker looks at."""
        model = self.model
        scores = model.expected_log_popularity + model.latest_log_popularity
        if model.latest_activity:
            scores += model.season_log_popularity @ ROUGH_SEASONS
        scores *= ROUGH_POPULARITY
        if not self.confidence:
            return scores + ROUGH_POPULARITY * np.log1p(model.trending)
        blend = _ROUGH_VIEWS @ self.weights
        scores[self.continuations] += ROUGH_SERIES
        for name, weight in ROUGH_LINKS.items():
            getattr(model, name).add_to(scores, self.books, blend * weight)
        loyalty = totals(self.authors + 1, blend, 1)[1:]
        authors = (loyalty > 0).nonzero()[0]
        gains = ROUGH_AUTHOR * np.sqrt(loyalty[authors], dtype=np.float32)
        model.books_by_author.add_to(scores, authors, gains)

        known, vectors, log_popularity, genres = model.well_known
        heading = SHARPNESS * (blend @ self.vectors)
        gains = np.exp(vectors @ heading + 0.4 * log_popularity - np.sqrt(heading @ heading))
        gains += (ROUGH_GENRE / ROUGH_VECTOR * self.genre_shares()).astype(np.float32).take(genres)
        np.add.at(scores, known, ROUGH_VECTOR * blend.sum() * gains)
        return scores
