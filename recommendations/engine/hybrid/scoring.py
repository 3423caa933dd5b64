"""The hybrid's scores: a shortlist, the ranker, and what the reader has said outright."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..profile import LASTING, Profile
from ..rules import Eligibility, best_among, best_first, by_score
from ..stars import StarPredictor
from ..tables import Array
from .evidence import Evidence
from .features import CHANNELS, NAMES, STARTING_WEIGHTS, Candidates
from .ranker import Ranker

SHORTLIST = 160
BATCH = 1000
# Fixed, not learned: a reader must see these work in any shop, from the first day.
DISLIKE = 3.0
CHOSEN_GENRE = 0.3
CHOSEN_GENRE_AT_FIRST = 2.7  # On top, until ratings say more than the choice does.
# Whatever people read first, best sellers tend to follow, and a ranker learns as much. A newcomer
# expects to see the genres of their first books, so those count extra until they have more.
FIRST_GENRES = 2 * (np.array(NAMES) == "genre").astype(np.float32)
NEWCOMER_BOOKS, ESTABLISHED_BOOKS = 5, 15
NEARNESS = np.array([channel.dislike for channel in CHANNELS], np.float32)


@dataclass(frozen=True)
class Scored:
    rows: Array
    channels: Array  # (channels, history, rows)
    features: Array  # (rows, features)
    dislikes: Array  # (rows,): what disliked books take off the score.
    chosen: Array  # (rows,): what the reader's chosen genres add.
    scores: Array

    def at(self, places: Array) -> "Scored":
        return Scored(
            self.rows[places],
            self.channels[:, :, places],
            *(part[places] for part in (self.features, self.dislikes, self.chosen, self.scores)),
        )


class Hybrid:
    def __init__(self, profile: Profile, eligible: Eligibility, stars: StarPredictor) -> None:
        self.profile, self.model = profile, profile.model
        self.evidence = Evidence(profile, eligible.continuations, stars)
        self._eligible = eligible
        # The network and the default weights have only ever seen readers who liked something.
        informed = self.evidence.confidence > 0.05
        ranker = Ranker.load(self.model.arrays) if informed else Ranker.default(STARTING_WEIGHTS)
        self.ranker = ranker
        to_go = ESTABLISHED_BOOKS - np.count_nonzero(profile.books.opened)
        if to_go > 0:
            newness = min(to_go / (ESTABLISHED_BOOKS - NEWCOMER_BOOKS), 1)
            self.ranker = replace(ranker, linear=ranker.linear + float(newness) * FIRST_GENRES)

    @cached_property
    def chosen_genres(self) -> Array:
        """What each book gains from the reader's chosen genres, which fades as they read."""
        gains = np.zeros(self.model.size, np.float32)
        genres = self.profile.favourite_genres
        if len(genres):
            gain = CHOSEN_GENRE + CHOSEN_GENRE_AT_FIRST / (1 + 1.5 * self.evidence.confidence)
            rows = self.model.books_by_genre.items[self.model.books_by_genre.entries(genres)[1]]
            gains[rows] = gain * np.where(np.isin(self.model.main_genres[rows], genres), 1, 0.7)
        return gains

    @cached_property
    def rough_scores(self) -> Array:
        scores = self.evidence.rough_scores()
        if len(self.profile.favourite_genres):
            scores += 0.005 * self.chosen_genres
        return scores

    def dislikes(self, channels: Array) -> Array:
        """(history, candidates): how hard each disliked book pushes each candidate down."""
        pushes, strengths = np.zeros(channels.shape[1:], np.float32), self.evidence.strengths
        disliked = (strengths < 0).nonzero()[0]
        if len(disliked):
            nearness = NEARNESS @ channels.reshape(len(CHANNELS), -1)
            nearness = np.maximum(nearness, 0).reshape(pushes.shape)
            against = nearness[disliked] * -strengths[disliked, None]
            # One dud among ten loved books by an author says little against the next.
            share = against.sum(axis=0) / (np.abs(strengths) @ nearness + 1e-9)
            pushes[disliked] = DISLIKE * against * share / np.sqrt(1 + self.evidence.confidence)
        return pushes

    def score(self, rows: Array) -> Scored:
        """The rows must all differ. A book's score does not depend on which others are scored."""
        if "shortlist" in vars(self):  # A shelf asks again about its books, for their reasons.
            matches = rows[:, None] == self.shortlist.rows
            if matches.sum() == len(rows):
                return self.shortlist.at(matches.nonzero()[1])
        candidates = Candidates(self.evidence, rows)
        channels, features = candidates.channels, candidates.features()
        dislikes, chosen = self.dislikes(channels).sum(axis=0), self.chosen_genres[rows]
        scores = self.ranker(features) - dislikes + chosen
        return Scored(rows, channels, features, dislikes, chosen, scores)

    @cached_property
    def shortlist(self) -> Scored:
        """The likeliest of all the books that the reader may be offered."""
        return self.score(best_among(self.rough_scores, self._eligible.in_order, SHORTLIST))

    def scores(self, rows: Array) -> Array:
        parts = (self.score(rows[at : at + BATCH]).scores for at in range(0, len(rows), BATCH))
        return np.concatenate([np.zeros(0), *parts])

    def batches(self, among: Array | None = None) -> Iterator[tuple[Array, Array]]:
        """Of a mask, or else of all the books that the reader may be offered."""
        if among is None:
            yield by_score(self.shortlist.rows, self.shortlist.scores)
            among = self._eligible.in_order.copy()
            among[self.shortlist.rows] = False
        for rows, _ in best_first(self.rough_scores, among, SHORTLIST):
            yield by_score(rows, self.scores(rows))


def affinity(hybrid: Hybrid, unread: Array) -> Array:
    """A sort key for every book: the ranker orders the likeliest, and a rough score the rest."""
    vectors, evidence, books = hybrid.model.content_vectors, hybrid.evidence, hybrid.profile.books
    weights = evidence.weights[LASTING] + evidence.strengths.clip(max=0) / 10
    scores = hybrid.rough_scores + 0.02 * (vectors @ (weights @ vectors[evidence.books]))
    scores[books.books[books.strengths < 0]] = -1
    rows = best_among(scores, unread, 2 * SHORTLIST)
    scores[rows] = scores.max(initial=0) + np.logaddexp(0, hybrid.scores(rows))
    return scores
