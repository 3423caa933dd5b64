"""The names of the ranker's inputs, and their weights in a shop too small to learn from."""

import numpy as np

# How a candidate relates to one book of the history. The first ones are mostly zero.
LINKS = ("ease", "after", "before", "similar", "content")
SPARSE = (*LINKS, "author", "series")
CHANNELS = (*SPARSE, "sequence", "audience", "subject", "era")
# Each channel is averaged over the history once for each decay, and then by each of the others.
VIEWS = ("last", "latest", "recent", "earlier", "lasting", "favourites")
OF_PAIR = ("trail", "trail_wide", "next_in_series", "genre", "recent_genre", "language")
OF_BOOK = ("fame", "latest_fame", "trending", "stars", "age", "in_series", "later_volume")
OF_READER = ("history_length", "recent_fame", "recent_liking", "focus", "ordered")

NAMES = (
    *(f"{channel}_{view}" for channel in CHANNELS for view in VIEWS),
    *OF_PAIR,
    *OF_BOOK,
    *OF_READER,
)
COLUMNS = {name: column for column, name in enumerate(NAMES)}


def weights_of(named: dict[str, float]) -> np.ndarray:
    weights = np.zeros(len(NAMES), np.float32)
    weights[[COLUMNS[name] for name in named]] = list(named.values())
    return weights


DEFAULT_WEIGHTS = weights_of(
    {
        "ease_recent": 4,
        "ease_lasting": 6,
        "after_recent": 3,
        "before_recent": 2,
        "similar_lasting": 2,
        "content_recent": 1,
        "content_lasting": 1,
        "author_recent": 1,
        "author_lasting": 1,
        "sequence_recent": 1,
        "audience_lasting": 0.5,
        "subject_recent": 1,
        "subject_lasting": 1,
        "next_in_series": 1,
        "genre": 1,
        "language": 1.5,
        "fame": 0.3,
        "trending": 0.1,
        "stars": 1,
    }
)
