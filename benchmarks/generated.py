"""Simulated shops, for measuring speed only: long-tailed popularity and clusters of taste."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd


class Size(NamedTuple):
    books: int
    readers: int
    ratings: int


SIZES = {
    "tiny": Size(200, 100, 2_000),
    "small": Size(2_000, 2_000, 100_000),
    "full": Size(10_000, 53_000, 6_000_000),
    "wide": Size(100_000, 500_000, 10_000_000),
}
TASTES = 30
SHARE_IN_OWN_TASTE = 0.7
LONGEST_HISTORY = 10_000


def write_shop(folder: Path, size: Size, *, seed: int) -> tuple[Path, Path]:
    """A catalogue file and a ratings file."""
    random = np.random.default_rng(seed)
    books, ratings = folder / "books.csv", folder / "ratings.csv"
    _books(size.books, random).to_csv(books, index=False)
    _ratings(size, random).to_csv(ratings, index=False)
    return books, ratings


def _books(count: int, random: np.random.Generator) -> pd.DataFrame:
    syllables = np.array([a + b for a in "bdfghklmnprstvw" for b in ("a", "e", "i", "or", "un")])
    words = np.array(["".join(parts) for parts in random.choice(syllables, (20_000, 3))])
    ids = np.arange(count)
    tastes = ids % TASTES

    def phrases(length: int, joiner: str = " ") -> list[str]:
        chosen = (random.zipf(1.3, (count, length)) + 500 * tastes[:, None]) % len(words)
        return [joiner.join(row) for row in words[chosen]]

    # Four neighbouring books of one taste share an author, and a third of those are a series.
    group = ids // (4 * TASTES) * TASTES + tastes
    first, last = (pd.Series(words[part]).str.title() for part in (group % 997, group % 19_997))
    in_series = group % 7 < 2
    return pd.DataFrame(
        {
            "book_id": ids + 1,
            "title": [" ".join(row).title() for row in random.choice(words, (count, 3))],
            "authors": first + " " + last,
            "genres": [f"Genre {taste}; Genre {(taste + 1) % TASTES}" for taste in tastes],
            "keywords": phrases(5, "; "),
            "description": phrases(60),
            "series": np.where(in_series, "The " + last + " Cycle", ""),
            "volume": np.where(in_series, (ids // TASTES % 4 + 1).astype(str), ""),
            "year": random.integers(1900, 2025, count),
        }
    )


def _ratings(size: Size, random: np.random.Generator) -> pd.DataFrame:
    draws = 2 * size.ratings  # Some are repeats, and are dropped.
    appetite = random.lognormal(0, 0.6, size.readers)
    readers = random.choice(size.readers, draws, p=appetite / appetite.sum())
    popularity = 1 / (np.arange(size.books) + 10) ** 0.9
    books = random.choice(size.books, draws, p=popularity / popularity.sum())
    own = random.random(draws) < SHARE_IN_OWN_TASTE
    books = np.where(own, books // TASTES * TASTES + readers % TASTES, books) % size.books
    nearly_all = np.flatnonzero(random.random(size.readers) < 0.9)
    devoured = random.permutation(size.books)[: min(LONGEST_HISTORY, size.books * 9 // 10)]
    pairs = pd.DataFrame(
        {
            "user_id": np.concatenate([nearly_all, np.zeros_like(devoured), readers]) + 1,
            "book_id": np.concatenate([np.zeros_like(nearly_all), devoured, books]) + 1,
        }
    )
    pairs = pairs.drop_duplicates().head(size.ratings).sample(frac=1, random_state=random)
    suits = pairs["user_id"] % TASTES == pairs["book_id"] % TASTES
    stars = 3.3 + 0.8 * suits + random.normal(0, 0.9, len(pairs))
    return pairs.assign(rating=stars.round().clip(1, 5).astype(int))
