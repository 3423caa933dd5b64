"""Everything that speaks for a book, for one reader."""

from functools import cached_property

import numpy as np

from ..profile import EARLIER, LASTING, LATEST, RECENT, Profile
from ..stars import StarPredictor
from ..tables import Array, same_group, totals
from .features import BACK_LINKS, CHANNELS, KIN, LINKS, NAMES, OF_KIN, SPARSE, VIEWS, vector_of

DAMPING = 0.3  # Keeps a history of one faint signal from counting as much as a firm one.
SHARPNESS = 8  # A few close books say more than many distant ones.
ERA = 16  # The years after which two books have no period in common.
# The rough score only has to bring the right books within the ranker's sight.
ROUGH_LINKS = {"ease": 1.0, "nearby": 1.4, "content": 0.1}
ROUGH_VECTOR, ROUGH_AUTHOR, ROUGH_SERIES, ROUGH_GENRE, ROUGH_POPULARITY = (
    0.04,
    0.03,
    0.15,
    0.005,
    0.0008,
)
_ROUGH_VIEWS = vector_of(VIEWS, latest=1 / 3, recent=1 / 3, lasting=1 / 3)


class Evidence:
    def __init__(self, profile: Profile, continuations: Array, stars: StarPredictor) -> None:
        self.profile, self.model = profile, profile.model
        places = profile.sources
        self.books = profile.books.books[places]
        self.strengths = profile.books.strengths[places]
        # Dislikes pull nothing: the ranker would learn that they too foretell what is read next.
        liking = np.maximum(self.strengths, 0)
        pull = np.sqrt(liking) * np.minimum(liking * 4, 1)
        self._recency = recency = profile.recency.take(places, axis=1)
        weights = np.concatenate([recency * pull, recency[None, EARLIER] * (liking * liking) ** 2])
        sums = weights.sum(axis=1, keepdims=True)
        self.weights = weights / (sums + DAMPING)  # (views, books)
        self.confidence = float(sums[LASTING, 0])  # About the number of books liked.
        self._stars = stars
        self._vectors = self.model.vectors.take(self.books, axis=0)
        self._authors = self.model.lead_authors[self.books]
        self._continuations = continuations

    @cached_property
    def genre_shares(self) -> Array:
        """(2, genres + 1): the share of the history in each genre, in all and of late."""
        genres, size = self.model.genres, len(self.model.genre_ids) + 1
        books, places = genres.entries(self.books)
        items = genres.items[places]
        return np.array([totals(items, self.weights[v][books], size) for v in (LASTING, LATEST)])

    @cached_property
    def _language_misfits(self) -> Array:
        """0 for the reader's own languages and for an unknown one, down to -1 for the others."""
        languages = self.model.languages[self.books] + 1
        shares = totals(languages, self.weights[LASTING], len(self.model.language_names) + 1)
        known, shares[0] = shares[1:].sum(), 1
        return (np.minimum(shares * 5 / (known + 1e-9), 1) - 1) * known

    @cached_property
    def _authors_read(self) -> Array:
        """How much of each author's readership goes to the books that this reader has had."""
        model, books = self.model, self.profile.books.books
        authors = model.lead_authors[books] + 1
        shares = model.author_shares[books] * (authors > 0)
        return totals(authors, shares, len(model.author_ids) + 1)

    @cached_property
    def _of_reader(self) -> Array:
        recent, recency, authors = self.weights[RECENT], self._recency[RECENT], self._authors
        return np.array(
            [
                np.log1p(len(self.profile.books)),
                recent @ self.model.log_popularity[self.books],
                recency @ self.strengths / (recency.sum() + 1),
                np.linalg.norm(recent @ self._vectors),
                recent @ self.profile.books.in_order[self.profile.sources],
                self.weights[EARLIER, 1:] @ ((authors[1:] == authors[:-1]) & (authors[1:] >= 0)),
                *self.weights[[LASTING, RECENT]] @ (self.model.volumes[self.books] > 1),
            ]
        )

    def rough_scores(self) -> Array:
        """A cheap score for every book, to choose those that the ranker looks at."""
        model = self.model
        scores = model.log_popularity + model.latest_log_popularity
        scores *= ROUGH_POPULARITY
        if not self.confidence:
            return scores + ROUGH_POPULARITY * np.log1p(model.trending)
        blend = _ROUGH_VIEWS @ self.weights
        scores[self._continuations] += ROUGH_SERIES
        for name, weight in ROUGH_LINKS.items():
            getattr(model, name).add_to(scores, self.books, blend * weight)
        loyalty = totals(self._authors + 1, blend, 1)[1:]
        authors = (loyalty > 0).nonzero()[0]
        gains = ROUGH_AUTHOR * np.sqrt(loyalty[authors], dtype=np.float32)
        model.books_by_author.add_to(scores, authors, gains)

        known, vectors, log_popularity, genres = model.well_known
        heading = SHARPNESS * (blend @ self._vectors)
        gains = np.exp(vectors @ heading + 0.4 * log_popularity - np.sqrt(heading @ heading))
        gains += (ROUGH_GENRE / ROUGH_VECTOR * self.genre_shares[0]).astype(np.float32).take(genres)
        np.add.at(scores, known, ROUGH_VECTOR * blend.sum() * gains)
        return scores

    def channels(self, rows: Array) -> Array:
        """(channels, history, candidates). The candidates must all differ."""
        model, books = self.model, self.books
        channels = np.empty((len(CHANNELS), len(books), len(rows)), np.float32)
        channels[: len(LINKS) + len(BACK_LINKS)] = 0
        planes = dict(zip(CHANNELS, channels, strict=True))
        for name in LINKS:
            book, candidate, weights = getattr(model, name).among(books, rows)
            planes[name].ravel()[book * len(rows) + candidate] = weights
        for name, links in BACK_LINKS.items():
            candidate, book, weights = getattr(model, links).among(rows, books)
            planes[name].ravel()[book.astype(np.intp) * len(rows) + candidate] = weights
        for name, groups in (("author", model.lead_authors), ("series", model.series)):
            planes[name][:] = same_group(groups[books], groups[rows])
        direction = np.matmul(self._vectors, model.vectors.take(rows, 0).T, out=planes["direction"])
        np.exp(SHARPNESS * (direction - 1), out=planes["vector"])
        subjects = model.content_vectors.take(books, 0) @ model.content_vectors.take(rows, 0).T
        np.multiply(subjects, np.abs(subjects), out=planes["subject"])
        gaps = np.abs(model.years[books, None] / ERA - model.years[rows] / ERA)
        np.fmax(1 - gaps, 0, out=planes["era"])
        return channels

    def _beside_kin(self, rows: Array, channels: Array) -> Array:
        """(`OF_KIN`, candidates): 0 where the reader has liked no such book."""
        if not len(self.books):
            return np.zeros((len(OF_KIN), len(rows)))
        model, first = self.model, CHANNELS.index(KIN[0])
        places = np.arange(1, len(self.books) + 1, dtype=np.float32) * (self.strengths > 0)
        latest = (channels[first : first + len(KIN)] * places[:, None]).max(axis=1).astype(int) - 1
        kin = self.books[latest]
        years = np.nan_to_num(model.years[rows] - model.years[kin]).clip(-3, 3)
        # An author's new book has no readers yet, which says nothing against it.
        log_popularity = model.log_popularity[rows]
        gaps = [
            self.strengths[latest],
            (log_popularity - model.log_popularity[kin]) * (log_popularity > 0),
            years,
        ]
        return (np.array(gaps) * (latest >= 0)).reshape(len(OF_KIN), -1)

    def features(self, rows: Array, channels: Array) -> Array:
        """(candidates, features), in the order of `NAMES`."""
        model = self.model
        pooled = self.weights @ channels
        np.sqrt(pooled[: len(SPARSE)], out=pooled[: len(SPARSE)])
        owners, places = model.genres.entries(rows)
        genres = model.genres.items[places]
        genre_counts = np.maximum(np.bincount(owners, minlength=len(rows)), 1)
        continues = np.zeros(model.size, bool)
        continues[self._continuations] = True
        newest = np.fmax.reduce(model.years[self.books], initial=np.nan)
        of_candidates = (
            *self._beside_kin(rows, channels),
            continues[rows],
            *(totals(owners, part[genres], len(rows)) / genre_counts for part in self.genre_shares),
            self._language_misfits[model.languages[rows] + 1],
            np.minimum(np.fmax(model.years[rows] - newest, -3), 3),
            self._authors_read[model.lead_authors[rows] + 1],
            0 if np.isnan(model.mean_stars) else self._stars(rows) - model.mean_stars,
            model.log_popularity[rows],
            model.latest_log_popularity[rows],
            np.log1p(model.trending[rows]),
            model.star_biases[rows],
            model.ages[rows],
            model.series[rows] >= 0,
            model.volumes[rows] > 1,
            model.volumes[rows] % 1 > 0,
            model.author_output[rows],
            model.author_shares[rows],
            model.lateness[rows],
        )
        features = np.empty((len(NAMES), len(rows)), np.float32)
        count = len(CHANNELS) * len(VIEWS)
        features[:count] = pooled.reshape(count, len(rows))
        for column, values in enumerate(of_candidates, count):
            features[column] = values
        features[count + len(of_candidates) :] = self._of_reader[:, None]
        return features.T
