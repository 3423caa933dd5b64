"""The books, authors and genres that a reader likes best, which head their themed shelves."""

import numpy as np

from .interactions import LIKED
from .methods.content_based import shares
from .profile import RECENT, Profile
from .tables import Array, best, totals


def books(profile: Profile, count: int) -> list[int]:
    """Rows that are well liked, read lately, and by different authors."""
    history = profile.books
    appeal = history.strengths**2 * (profile.recency[RECENT] + 0.05)
    places = np.flatnonzero(history.strengths >= LIKED)
    by_author: dict[int, int] = {}
    for row in history.books[places[best(appeal[places], 20 * count)]].tolist():
        author = int(profile.model.lead_authors[row])
        by_author.setdefault(author if author >= 0 else -1 - row, row)
    return list(by_author.values())[:count]


def authors(profile: Profile) -> Array:
    """For each author, a figure that is positive if the reader liked their books on the whole."""
    model, history = profile.model, profile.books
    history = history[history.opened & (model.lead_authors[history.books] >= 0)]
    leads = model.lead_authors[history.books]
    return totals(leads, history.strengths - LIKED / 2, len(model.author_ids))


def genres(profile: Profile) -> Array:
    """For each genre, its share of the reader's taste. Choosing one counts most at first."""
    liking = shares(profile.model.genres, profile, len(profile.model.genre_ids))
    liking[profile.favourite_genres] += 2 / (2 + len(profile.books)) + 0.05
    return liking
