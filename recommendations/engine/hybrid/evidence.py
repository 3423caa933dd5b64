"""Everything that speaks for or against a book, for one reader."""

from functools import cached_property

import numpy as np

from ..reading import LASTING, RECENT, Reading
from ..tables import Array, totals
from .features import CHANNELS, LINKS, NAMES, SPARSE, VIEWS
from .trails import trail_scores

DAMPING = 0.3  # Keeps a history of one faint signal from counting as much as a firm one.
ERA = 8  # Years.


class Evidence:
    def __init__(self, reading: Reading, continuations: Array) -> None:
        self.reading, self.model = reading, reading.model
        places = reading.sources
        self.books = reading.books.books[places]
        self.strengths = strengths = reading.books.strengths[places]
        # Dislikes pull nothing. The ranker would learn that they too foretell what is read next.
        pull = np.sqrt(strengths.clip(0)) * np.minimum(strengths * 4, 1).clip(0)
        recency = reading.recency[:, places]
        weights = np.vstack([recency * pull, recency[LASTING - 1] * strengths.clip(0) ** 4])
        sums = weights.sum(axis=1, keepdims=True)
        self.weights = weights / (sums + DAMPING)  # (views, books)
        self.confidence = float(sums[LASTING, 0])
        self._liking = float(recency[RECENT] @ strengths / (recency[RECENT].sum() + 1))
        self._continues = np.zeros(self.model.size, bool)
        self._continues[continuations] = True

    @cached_property
    def trails(self) -> Array:
        return trail_scores(self.reading, self.books, self.weights[1], self.weights[3])

    @cached_property
    def genre_shares(self) -> Array:
        """(2, genres + 1): the share of the history in each genre, in all and of late."""
        genres, size = self.model.genres, len(self.model.genre_ids) + 1
        return np.array([genres.combine(self.books, self.weights[v], size) for v in (LASTING, 1)])

    @cached_property
    def _language_misfits(self) -> Array:
        """0 for the reader's own languages and for an unknown one, down to -1 for the others."""
        languages = self.model.languages[self.books] + 1
        shares = totals(languages, self.weights[LASTING], len(self.model.language_names) + 1)
        known, shares[0] = shares[1:].sum(), 1
        return (np.minimum(shares * 5 / (known + 1e-9), 1) - 1) * known

    def shortlisting(self) -> Array:
        """A rough score for every book, to choose those that the ranker looks at."""
        model = self.model
        blend = (self.weights[1] + self.weights[RECENT] + self.weights[LASTING]) / 3
        scores = 0.0008 * (model.fame + model.latest_fame) + 0.15 * self._continues
        scores += 0.01 * self.trails.sum(axis=0)
        for links, weight in (
            (model.ease, 2),
            (model.after, 1),
            (model.before, 0.6),
            (model.content, 0.1),
        ):
            scores += links.combine(self.books, blend * weight)
        authors = model.lead_authors[self.books]
        named = authors >= 0
        by_author = model.books_by_author.combine(authors[named], blend[named], model.size)
        scores += 0.03 * np.sqrt(by_author)
        scores += 0.005 * self.genre_shares[0][model.main_genres]
        return scores

    def channels(self, rows: Array) -> Array:
        """(channels, history, candidates). The candidates must all differ."""
        model, books = self.model, self.books
        channels = np.empty((len(CHANNELS), len(books), len(rows)), np.float32)
        planes = dict(zip(CHANNELS, channels, strict=True))
        for name in LINKS:
            planes[name][:] = getattr(model, name).between(books, rows)
        for name, groups in (("author", model.lead_authors), ("series", model.series)):
            planes[name][:] = groups[books, None] == np.where(groups[rows] < 0, -2, groups[rows])
        for name, vectors in (
            ("sequence", model.sequence_vectors),
            ("audience", model.taste_vectors),
            ("subject", model.content_vectors),
        ):
            cosines = np.matmul(vectors[books], vectors[rows].T, out=planes[name])
            cosines *= np.abs(cosines)  # A few close books say more than many distant ones.
        gaps = np.abs(model.years[books, None] - model.years[rows])
        np.fmax(1 - gaps / (2 * ERA), 0, out=planes["era"])
        return channels

    def features(self, rows: Array, channels: Array) -> Array:
        """(candidates, features), in the order of `NAMES`."""
        model = self.model
        pooled = self.weights @ channels
        np.sqrt(pooled[: len(SPARSE)], out=pooled[: len(SPARSE)])
        genre_counts = np.maximum(model.genres.starts[rows + 1] - model.genres.starts[rows], 1)
        recent = self.weights[RECENT]
        others = (
            *np.sqrt(self.trails[:, rows]),
            self._continues[rows],
            *(model.genres.dot(rows, shares) / genre_counts for shares in self.genre_shares),
            self._language_misfits[model.languages[rows] + 1],
            model.fame[rows],
            model.latest_fame[rows],
            np.log1p(model.trending[rows]),
            model.star_biases[rows],
            model.ages[rows],
            model.series[rows] >= 0,
            model.volumes[rows] > 1,
            np.log1p(len(self.reading.books)),
            recent @ model.fame[self.books],
            self._liking,
            np.linalg.norm(recent @ model.sequence_vectors[self.books]),
            recent @ self.reading.books.in_order[self.reading.sources],
        )
        features = np.empty((len(NAMES), len(rows)), np.float32)
        count = len(CHANNELS) * len(VIEWS)
        features[:count] = pooled.reshape(count, len(rows))
        for column, values in enumerate(others, count):
            features[column] = values
        return features.T
