"""The ranker's inputs. Each is one entry: its name, function, starting weight and kind of reason.

A channel relates each candidate to each book of the history, and gives one feature for each of
the `VIEWS` that pool it over that history. Any other feature is one number a candidate.
The default weights, for a shop too small to learn its own, are fitted from the starting ones by
`benchmarks/quality/default_weights.py`.
"""

import json
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import ArrayLike

from ..profile import EARLIER, LASTING, LATEST, RECENT
from ..tables import Array, same_group, totals
from .evidence import SHARPNESS, VIEWS, Evidence

# What a pick's reason can credit, from the most specific to the least.
Cause = Literal["series", "author", "readers", "content", "genre", "trending", "popular"]
CAUSES: tuple[Cause, ...] = get_args(Cause)
ERA = 16  # The years after which two books have no period in common.


class Candidates:
    """Books to rank for one reader, and the work that several features share. Rows must differ."""

    def __init__(self, evidence: Evidence, rows: Array) -> None:
        self.evidence, self.model, self.rows = evidence, evidence.model, rows
        self.history = evidence.books
        self._latest: dict[str, Array] = {}

    @cached_property
    def channels(self) -> Array:
        """(channels, history, candidates)"""
        planes = np.empty((len(CHANNELS), len(self.history), len(self.rows)), np.float32)
        for plane, channel in zip(planes, CHANNELS, strict=True):
            plane[:] = channel.values(self)
        return planes

    def features(self) -> Array:
        """(candidates, features), in the order of `NAMES`."""
        pooled = self.evidence.weights @ self.channels
        pooled[_SPARSE] = np.sqrt(pooled[_SPARSE])
        columns = np.empty((len(NAMES), len(self.rows)), np.float32)
        count = len(CHANNELS) * len(VIEWS)
        columns[:count] = pooled.reshape(count, len(self.rows))
        for column, feature in enumerate(FEATURES, count):
            columns[column] = feature.values(self)
        return columns.T

    def same(self, groups: Array) -> Array:
        return same_group(groups[self.history], groups[self.rows])

    def cosines(self, vectors: Array) -> Array:
        return vectors.take(self.history, 0) @ vectors.take(self.rows, 0).T

    @cached_property
    def direction(self) -> Array:
        return self.cosines(self.model.vectors)

    @cached_property
    def genres(self) -> tuple[Array, Array, Array]:
        """Each of the candidates' genres with its candidate, and how many each candidate has."""
        owners, places = self.model.genres.entries(self.rows)
        counts = np.maximum(np.bincount(owners, minlength=len(self.rows)), 1)
        return self.model.genres.items[places], owners, counts

    def latest_liked(self, channel: str) -> Array:
        """The place in the history of the last liked book of the same author or series, or -1."""
        if channel not in self._latest:
            liked = self.evidence.strengths > 0
            places = np.arange(1, len(liked) + 1, dtype=np.float32) * liked
            matches = self.channels[PLANES[channel]] * places[:, None]
            self._latest[channel] = matches.max(axis=0, initial=0).astype(int) - 1
        return self._latest[channel]


class Channel(NamedTuple):
    name: str
    values: Callable[[Candidates], Array]  # (history, candidates)
    weights: Mapping[str, float] = {}  # By view.
    cause: Cause | None = None
    sparse: bool = True  # Mostly zero and never negative, so the ranker gets the root of its mean.
    dislike: float = 0  # How much of a book's dislike it passes to the candidate.
    source: float = 0  # Its weight in choosing which book of the history a reason names.


class Feature(NamedTuple):
    name: str
    values: Callable[[Candidates], ArrayLike]  # One for each candidate, or one for them all.
    weight: float = 0
    cause: Cause | None = None


def _subject(c: Candidates) -> Array:
    cosines = c.cosines(c.model.content_vectors)
    return cosines * np.abs(cosines)


def _blurb(c: Candidates) -> Array:
    cosines = c.cosines(c.model.blurb_vectors)
    return cosines * np.abs(cosines)


def _era(c: Candidates) -> Array:
    gaps = np.abs(c.model.years[c.history, None] / ERA - c.model.years[c.rows] / ERA)
    return np.fmax(1 - gaps, 0)


def _beside_latest(
    channel: str, compare: Callable[[Candidates, Array], Array]
) -> Callable[[Candidates], ArrayLike]:
    """A comparison with `latest_liked`, or 0 where there is no such book."""

    def values(c: Candidates) -> ArrayLike:
        places = c.latest_liked(channel)
        return compare(c, places) * (places >= 0) if len(c.history) else 0

    return values


def _liking(c: Candidates, places: Array) -> Array:
    return c.evidence.strengths[places]


def _popularity_gap(c: Candidates, places: Array) -> Array:
    own = c.model.log_popularity[c.rows]
    # An author's new book has no readers yet, which says nothing against it.
    return (own - c.model.log_popularity[c.history[places]]) * (own > 0)


def _year_gap(c: Candidates, places: Array) -> Array:
    gaps = c.model.years[c.rows] - c.model.years[c.history[places]]
    return np.where(np.isnan(gaps), 0, np.minimum(np.maximum(gaps, -3), 3))


def _next_in_series(c: Candidates) -> Array:
    is_next = np.zeros(c.model.size, bool)
    is_next[c.evidence.continuations] = True
    return is_next[c.rows]


def _genre_share(c: Candidates, view: int) -> Array:
    genres, owners, counts = c.genres
    return totals(owners, c.evidence.genre_shares(view)[genres], len(c.rows)) / counts


def _language(c: Candidates) -> Array:
    """0 for the reader's own languages and for an unknown one, down to -1 for the others."""
    languages, count = c.model.languages, len(c.model.language_names)
    shares = totals(languages[c.history] + 1, c.evidence.weights[LASTING], count + 1)
    known, shares[0] = shares[1:].sum(), 1
    return ((np.minimum(shares * 5 / (known + 1e-9), 1) - 1) * known)[languages[c.rows] + 1]


def _newer(c: Candidates) -> Array:
    newest = np.fmax.reduce(c.model.years[c.history], initial=np.nan)
    return np.minimum(np.fmax(c.model.years[c.rows] - newest, -3), 3)


def _share_of_author_read(c: Candidates) -> Array:
    """How much of the author's readership goes to the books that this reader has had."""
    model, books = c.model, c.evidence.profile.books.books
    authors = model.lead_authors[books] + 1
    shares = totals(authors, model.author_shares[books] * (authors > 0), len(model.author_ids) + 1)
    return shares[model.lead_authors[c.rows] + 1]


def _predicted_stars(c: Candidates) -> ArrayLike:
    return 0 if np.isnan(c.model.mean_stars) else c.evidence.stars(c.rows) - c.model.mean_stars


def _recent_liking(c: Candidates) -> float:
    recency = c.evidence.recency[RECENT]
    return recency @ c.evidence.strengths / (recency.sum() + 1)


def _focus(c: Candidates) -> ArrayLike:
    """How far the latest books point one way."""
    return np.linalg.norm(c.evidence.weights[RECENT] @ c.evidence.vectors)


def _ordered(c: Candidates) -> ArrayLike:
    profile = c.evidence.profile
    return c.evidence.weights[RECENT] @ profile.books.in_order[profile.sources]


def _loyalty(c: Candidates) -> ArrayLike:
    """How often one book follows another by its author."""
    authors = c.evidence.authors
    return c.evidence.weights[EARLIER, 1:] @ ((authors[1:] == authors[:-1]) & (authors[1:] >= 0))


def _absence(c: Candidates) -> float:
    """The log of the days since the reader's last book, as of the shop's latest activity."""
    last = np.fmax.reduce(c.evidence.profile.books.times, initial=np.nan)
    return np.log1p(np.fmax(c.model.latest_activity - last, 0) / 86_400)


def _sequels(c: Candidates, view: int) -> ArrayLike:
    return c.evidence.weights[view] @ (c.model.volumes[c.history] > 1)


CHANNELS = (
    Channel(
        "ease",
        lambda c: c.model.ease.between(c.history, c.rows),
        {"recent": 3, "lasting": 4},
        "readers",
        dislike=2,
        source=2,
    ),
    Channel(
        "after",
        lambda c: c.model.after.between(c.history, c.rows),
        {"latest": 1},
        "readers",
        source=0.5,
    ),
    Channel(
        "nearby",
        lambda c: c.model.nearby.between(c.history, c.rows),
        {"recent": 4},
        "readers",
        dislike=1,
        source=1.5,
    ),
    Channel(
        "content",
        lambda c: c.model.content.between(c.history, c.rows),
        {"recent": 1, "lasting": 0.5},
        "content",
        dislike=0.7,
        source=1,
    ),
    Channel("ease_back", lambda c: c.model.ease.between(c.rows, c.history).T, cause="readers"),
    Channel(
        "nearby_back",
        lambda c: c.model.nearby.between(c.rows, c.history).T,
        cause="readers",
        source=0.5,
    ),
    Channel(
        "author",
        lambda c: c.same(c.model.lead_authors),
        {"recent": 1, "lasting": 1},
        "author",
        dislike=0.25,
    ),
    Channel("series", lambda c: c.same(c.model.series), cause="series"),
    Channel(
        "vector",
        lambda c: np.exp(SHARPNESS * (c.direction - 1)),
        {"recent": 1},
        "readers",
        dislike=0.5,
        source=0.5,
    ),
    Channel(
        "direction", lambda c: c.direction, {"recent": 2, "lasting": 1}, "readers", sparse=False
    ),
    Channel(
        "subject",
        _subject,
        {"recent": 0.5, "lasting": 0.5},
        "content",
        sparse=False,
        dislike=0.3,
        source=0.3,
    ),
    Channel("blurb", _blurb, {"recent": 0.5, "lasting": 0.5}, "content", sparse=False, source=0.3),
    Channel("era", _era, sparse=False),
)
FEATURES = (
    # Of the candidate and the reader.
    Feature("author_liking", _beside_latest("author", _liking), cause="author"),
    Feature("series_liking", _beside_latest("series", _liking), cause="series"),
    Feature("author_popularity_gap", _beside_latest("author", _popularity_gap), cause="author"),
    Feature("series_popularity_gap", _beside_latest("series", _popularity_gap), cause="series"),
    Feature("author_year_gap", _beside_latest("author", _year_gap), cause="author"),
    Feature("series_year_gap", _beside_latest("series", _year_gap), cause="series"),
    Feature("next_in_series", _next_in_series, 1, "series"),
    Feature("genre", lambda c: _genre_share(c, LASTING), 0.5, "genre"),
    Feature("genre_recent", lambda c: _genre_share(c, LATEST), cause="genre"),
    Feature("language", _language, 1.5),
    Feature("newer", _newer),
    Feature("share_of_author_read", _share_of_author_read, cause="author"),
    Feature("predicted_stars", _predicted_stars),
    # Of the candidate alone.
    Feature("popularity", lambda c: c.model.log_popularity[c.rows], 0.35, "popular"),
    Feature("popularity_latest", lambda c: c.model.latest_log_popularity[c.rows], cause="popular"),
    Feature("popularity_season", lambda c: c.model.season_log_popularity[c.rows, 0], 0, "popular"),
    Feature("popularity_year", lambda c: c.model.season_log_popularity[c.rows, 1], 0, "popular"),
    Feature("unread", lambda c: c.model.log_popularity[c.rows] == 0),
    Feature(
        "promise",
        lambda c: c.model.expected_log_popularity[c.rows] - c.model.log_popularity[c.rows],
        0.35,
    ),
    Feature("trending", lambda c: np.log1p(c.model.trending[c.rows]), 0.1, "trending"),
    Feature("stars", lambda c: c.model.star_biases[c.rows], 1, "popular"),
    Feature("age", lambda c: c.model.ages[c.rows]),
    Feature("in_series", lambda c: c.model.series[c.rows] >= 0),
    Feature("later_volume", lambda c: c.model.volumes[c.rows] > 1),
    Feature("novella", lambda c: c.model.volumes[c.rows] % 1 > 0),
    Feature("books_by_author", lambda c: c.model.author_output[c.rows]),
    Feature("share_of_author", lambda c: c.model.author_shares[c.rows]),
    Feature("lateness", lambda c: c.model.lateness[c.rows]),
    # Of the reader alone. They order nothing themselves, but tell the network what to rely on.
    Feature("history_length", lambda c: np.log1p(len(c.evidence.profile.books))),
    Feature(
        "recent_popularity",
        lambda c: c.evidence.weights[RECENT] @ c.model.log_popularity[c.history],
    ),
    Feature("recent_liking", _recent_liking),
    Feature("absence", _absence),
    Feature("focus", _focus),
    Feature("ordered", _ordered),
    Feature("loyalty", _loyalty),
    Feature("sequels", lambda c: _sequels(c, LASTING)),
    Feature("recent_sequels", lambda c: _sequels(c, RECENT)),
)

_INPUTS = [
    *((f"{c.name}_{view}", c.weights.get(view, 0), c.cause) for c in CHANNELS for view in VIEWS),
    *((feature.name, feature.weight, feature.cause) for feature in FEATURES),
]
NAMES = tuple(name for name, _, _ in _INPUTS)
STARTING_WEIGHTS = np.array([weight for _, weight, _ in _INPUTS], np.float32)
FITTED_FILE = Path(__file__).with_name("default_weights.json")
_FITTED = json.loads(FITTED_FILE.read_text())
DEFAULT_WEIGHTS = np.array([_FITTED.get(name, weight) for name, weight, _ in _INPUTS], np.float32)
CAUSE_OF_COLUMN = tuple(cause for _, _, cause in _INPUTS)
COLUMNS = {name: column for column, name in enumerate(NAMES)}
PLANES = {channel.name: plane for plane, channel in enumerate(CHANNELS)}
_SPARSE = np.flatnonzero([channel.sparse for channel in CHANNELS])
