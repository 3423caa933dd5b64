"""Everything that speaks for a book, for one reader."""

from functools import cached_property

import numpy as np

from ..reading import EARLIER, LASTING, LATEST, RECENT, Reading
from ..stars import StarPredictor
from ..tables import Array, same_group, totals
from .features import BACK_LINKS, CHANNELS, LINKS, NAMES, SPARSE, VIEWS

DAMPING = 0.3  # Keeps a history of one faint signal from counting as much as a firm one.
SHARPNESS = 8  # A few close books say more than many distant ones.
ERA = 16  # The years after which two books have no period in common.
# The rough score only has to bring the right books within the ranker's sight.
ROUGH_LINKS = {"ease": 1.0, "nearby": 1.4, "content": 0.1}
ROUGH_VECTOR, ROUGH_AUTHOR, ROUGH_SERIES, ROUGH_GENRE, ROUGH_FAME = 0.04, 0.03, 0.15, 0.005, 0.0008


class Evidence:
    def __init__(self, reading: Reading, continuations: Array, stars: StarPredictor) -> None:
        self.reading, self.model = reading, reading.model
        places = reading.sources
        self.books = reading.books.books[places]
        self.strengths = reading.books.strengths[places]
        # Dislikes pull nothing: the ranker would learn that they too foretell what is read next.
        liking = self.strengths.clip(0)
        pull = np.sqrt(liking) * np.minimum(liking * 4, 1)
        self._recency = recency = reading.recency[:, places]
        weights = np.vstack([recency * pull, recency[EARLIER] * liking**4])
        sums = weights.sum(axis=1, keepdims=True)
        self.weights = weights / (sums + DAMPING)  # (views, books)
        self.confidence = float(sums[LASTING, 0])  # About the number of books liked.
        self._stars = stars
        self._vectors = self.model.vectors[self.books]
        self._authors = self.model.lead_authors[self.books]
        self._continues = np.zeros(self.model.size, bool)
        self._continues[continuations] = True

    @cached_property
    def genre_shares(self) -> Array:
        """(2, genres + 1): the share of the history in each genre, in all and of late."""
        genres, size = self.model.genres, len(self.model.genre_ids) + 1
        return np.array(
            [genres.combine(self.books, self.weights[view], size) for view in (LASTING, LATEST)]
        )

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
        model, books = self.model, self.reading.books.books
        authors = model.lead_authors[books] + 1
        shares = model.author_shares[books] * (authors > 0)
        return totals(authors, shares, len(model.author_ids) + 1)

    @cached_property
    def _of_reader(self) -> Array:
        recent, recency, authors = self.weights[RECENT], self._recency[RECENT], self._authors
        return np.array(
            [
                np.log1p(len(self.reading.books)),
                recent @ self.model.fame[self.books],
                recency @ self.strengths / (recency.sum() + 1),
                np.linalg.norm(recent @ self._vectors),
                recent @ self.reading.books.in_order[self.reading.sources],
                self.weights[EARLIER, 1:] @ ((authors[1:] == authors[:-1]) & (authors[1:] >= 0)),
            ]
        )

    def rough_scores(self) -> Array:
        """A cheap score for every book, to choose those that the ranker looks at."""
        model = self.model
        blend = self.weights[[LATEST, RECENT, LASTING]].mean(axis=0)
        scores = model.fame + model.latest_fame
        scores *= ROUGH_FAME
        if not self.confidence:
            return scores + ROUGH_FAME * np.log1p(model.trending)
        scores[self._continues] += ROUGH_SERIES
        for name, weight in ROUGH_LINKS.items():
            getattr(model, name).add_to(scores, self.books, blend * weight)
        named = self._authors >= 0
        authors, books = np.unique(self._authors[named], return_inverse=True)
        loyalty = ROUGH_AUTHOR * np.sqrt(totals(books, blend[named], len(authors)))
        model.books_by_author.add_to(scores, authors, loyalty.astype(np.float32))

        heading, known = blend @ self._vectors, model.well_known
        closeness = SHARPNESS * (model.well_known_vectors @ heading - np.linalg.norm(heading))
        gains = ROUGH_VECTOR * np.exp(closeness + 0.4 * model.fame.take(known))
        gains += ROUGH_GENRE * self.genre_shares[0].take(model.main_genres.take(known))
        np.add.at(scores, known, gains * blend.sum())
        return scores

    def channels(self, rows: Array) -> Array:
        """(channels, history, candidates). The candidates must all differ."""
        model, books = self.model, self.books
        channels = np.empty((len(CHANNELS), len(books), len(rows)), np.float32)
        planes = dict(zip(CHANNELS, channels, strict=True))
        for name in LINKS:
            planes[name][:] = getattr(model, name).between(books, rows)
        for name, links in BACK_LINKS.items():
            planes[name][:] = getattr(model, links).between(rows, books).T
        for name, groups in (("author", model.lead_authors), ("series", model.series)):
            planes[name][:] = same_group(groups[books], groups[rows])
        direction = np.matmul(self._vectors, model.vectors[rows].T, out=planes["direction"])
        np.exp(SHARPNESS * (direction - 1), out=planes["vector"])
        subjects = model.content_vectors[books] @ model.content_vectors[rows].T
        np.multiply(subjects, np.abs(subjects), out=planes["subject"])
        gaps = np.abs(model.years[books, None] - model.years[rows])
        np.fmax(1 - gaps / ERA, 0, out=planes["era"])
        return channels

    def features(self, rows: Array, channels: Array) -> Array:
        """(candidates, features), in the order of `NAMES`."""
        model = self.model
        pooled = self.weights @ channels
        np.sqrt(pooled[: len(SPARSE)], out=pooled[: len(SPARSE)])
        owners, places = model.genres.entries(rows)
        genres = model.genres.items[places]
        genre_counts = np.maximum(np.bincount(owners, minlength=len(rows)), 1)
        newest = np.fmax.reduce(model.years[self.books], initial=np.nan)
        newer = (model.years[rows] - newest).clip(-3, 3)
        of_candidates = (
            self._continues[rows],
            *(totals(owners, part[genres], len(rows)) / genre_counts for part in self.genre_shares),
            self._language_misfits[model.languages[rows] + 1],
            np.where(np.isnan(newer), -3, newer),
            self._authors_read[model.lead_authors[rows] + 1],
            0 if np.isnan(model.mean_stars) else self._stars(rows) - model.mean_stars,
            model.fame[rows],
            model.latest_fame[rows],
            np.log1p(model.trending[rows]),
            model.star_biases[rows],
            model.ages[rows],
            model.series[rows] >= 0,
            model.volumes[rows] > 1,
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
