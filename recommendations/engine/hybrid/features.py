"""The names of the ranker's inputs, and their weights in a shop too small to learn from."""

import numpy as np

from ..tables import Array

# How a candidate relates to one book of the history. The sparse ones are mostly zero.
LINKS = ("ease", "after", "nearby", "content")
BACK_LINKS = {"ease_back": "ease", "nearby_back": "nearby"}  # From the candidate to the history.
SPARSE = (*LINKS, *BACK_LINKS, "author", "series", "vector")
CHANNELS = (*SPARSE, "direction", "subject", "era")
# Each channel is averaged over the history at each rate of decay, and over the best-loved books.
VIEWS = ("last", "latest", "recent", "earlier", "lasting", "favourites")
# How a candidate compares with the reader's latest book by its author, and of its series.
KIN = ("author", "series")
OF_KIN = tuple(f"{kin}_{what}" for what in ("liking", "popularity_gap", "year_gap") for kin in KIN)
OF_PAIR = (
    "next_in_series",
    "genre",
    "genre_recent",
    "language",
    "newer",
    "share_of_author_read",
    "predicted_stars",
)
OF_BOOK = (
    *("popularity", "popularity_latest", "trending", "stars", "age"),
    *("in_series", "later_volume", "novella", "books_by_author", "share_of_author", "lateness"),
)
OF_READER = (
    "history_length",
    "recent_popularity",
    "recent_liking",
    "focus",
    "ordered",
    "loyalty",
    "sequels",
    "recent_sequels",
)

NAMES = (
    *(f"{channel}_{view}" for channel in CHANNELS for view in VIEWS),
    *OF_KIN,
    *OF_PAIR,
    *OF_BOOK,
    *OF_READER,
)
COLUMNS = {name: column for column, name in enumerate(NAMES)}


def vector_of(names: tuple[str, ...], **weights: float) -> Array:
    vector = np.zeros(len(names), np.float32)
    vector[[names.index(name) for name in weights]] = list(weights.values())
    return vector


DEFAULT_WEIGHTS = vector_of(
    NAMES,
    ease_recent=3,
    ease_lasting=4,
    after_latest=1,
    nearby_recent=4,
    content_recent=1,
    content_lasting=0.5,
    author_recent=1,
    author_lasting=1,
    vector_recent=1,
    direction_recent=2,
    direction_lasting=1,
    subject_recent=0.5,
    subject_lasting=0.5,
    next_in_series=1,
    genre=0.5,
    language=1.5,
    popularity=0.35,
    trending=0.1,
    stars=1,
)
