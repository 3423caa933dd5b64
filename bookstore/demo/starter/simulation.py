"""Simulated ratings and till receipts for the starter shop.

They fill the demo's shelves believably. They say nothing about the real books, and a
recommender scored on them would only be scored on rediscovering the rules below.
"""

import csv
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

import numpy as np

from bookstore.demo.starter.books import StarterBooks, load_books

READERS = 600
RECEIPTS = 1500
HISTORY_DAYS = 730
MEDIAN_BOOKS_STARTED = 22
STARS_TO_CONTINUE_SERIES = 3.5
# A book that matches a taste perfectly is e**PICKINESS times likelier than an unrelated one.
PICKINESS = 25.0
# Likewise for a book that everyone rates one star higher.
WORD_OF_MOUTH = 3.0

SURGE_DAYS = 14
SURGING_BOOKS = 5
SURGE_READER_SHARE = 0.5
SURGE_RECEIPTS = 60


def write_activity(folder: Path, *, today: date, seed: int = 1979) -> list[Path]:
    """Write ratings.csv and sales.csv, oldest first, for the two years up to `today`."""
    books = load_books()
    shop = SimulatedShop.opened(books, np.random.default_rng(seed))
    days = [today - timedelta(days=days_ago) for days_ago in range(HISTORY_DAYS)]

    ratings = [
        (f"simulated-{reader:03}", book, stars, days[days_ago])
        for reader in range(1, READERS + 1)
        for book, stars, days_ago in shop.one_readers_ratings()
    ]
    sales = [
        (f"simulated-receipt-{receipt:04}", book, quantity, days[days_ago])
        for receipt, days_ago in enumerate(shop.receipt_ages(), start=1)
        for book, quantity in shop.one_basket(days_ago)
    ]
    folder.mkdir(parents=True, exist_ok=True)
    return [
        _write(folder / "ratings.csv", ["user_id", "book_id", "rating", "date"], ratings, books),
        _write(folder / "sales.csv", ["receipt", "book_id", "quantity", "date"], sales, books),
    ]


@dataclass(frozen=True)
class SimulatedShop:
    books: StarterBooks
    random: np.random.Generator
    acclaim: np.ndarray  # the stars that everyone adds to a book, or takes off
    surging: np.ndarray  # the books that everyone is suddenly talking about

    @classmethod
    def opened(cls, books: StarterBooks, random: np.random.Generator) -> "SimulatedShop":
        acclaim = 0.3 * (books.popularity - 3.5) + random.normal(0, 0.12, len(books.ids))
        newest = sorted(books.starting_points, key=lambda book: books.years[book])[-30:]
        return cls(books, random, acclaim, random.choice(newest, SURGING_BOOKS, replace=False))

    def one_readers_ratings(self) -> Iterator[tuple[int, float, int]]:
        """Invent a reader, and yield each book they rated, its stars and how many days ago."""
        taste = self._taste()
        stars = self._stars(taste)
        count = int(np.clip(self.random.lognormal(np.log(MEDIAN_BOOKS_STARTED), 0.6), 5, 120))
        chosen = self._pick(count, taste, among=self.books.starting_points)
        started = {book: self.random.integers(HISTORY_DAYS) for book in chosen}
        for book in self.surging:
            if self.random.random() < SURGE_READER_SHARE * taste[book]:
                started.setdefault(book, self.random.integers(SURGE_DAYS))

        for book, days_ago in started.items():
            while days_ago >= 0:
                yield book, stars[book], int(days_ago)
                if book not in self.books.sequels or stars[book] < STARS_TO_CONTINUE_SERIES:
                    break
                book = self.books.sequels[book]
                days_ago -= self.random.integers(4, 60)

    def receipt_ages(self) -> list[int]:
        """How many days ago each receipt was printed, oldest first."""
        usual = self.random.integers(HISTORY_DAYS, size=RECEIPTS - SURGE_RECEIPTS)
        surge = self.random.integers(SURGE_DAYS, size=SURGE_RECEIPTS)
        return sorted([*usual, *surge], reverse=True)

    def one_basket(self, days_ago: int) -> list[tuple[int, int]]:
        """The book that a customer came in for and up to three like it, with quantities."""
        if days_ago < SURGE_DAYS and self.random.random() < 0.6:
            wanted = self.random.choice(self.surging)
        else:
            [wanted] = self._pick(1, taste=0)
        others = np.delete(np.arange(len(self.books.ids)), wanted)
        count = self.random.choice(4, p=[0.3, 0.35, 0.23, 0.12])
        extras = self._pick(count, self.books.similarity[wanted], among=others)
        return [(book, 2 if self.random.random() < 0.04 else 1) for book in [wanted, *extras]]

    def _taste(self) -> np.ndarray:
        """How well each book suits a new reader, 0 to 1.

        A taste grows from three favourite books, so its genres, keywords and authors belong
        together. The later two are only loosely like the first, which leaves room for a sideline.
        """
        first = self.random.integers(len(self.books.ids))
        favourites = [first, *self._pick(2, 0.35 * self.books.similarity[first])]
        return np.average(self.books.similarity[favourites], axis=0, weights=[2, 1, 1])

    def _stars(self, taste: np.ndarray) -> np.ndarray:
        """The stars that a reader of this taste would give to each book."""
        generosity = self.random.normal(3.0, 0.35)
        whim = self.random.normal(0, 0.55, len(taste))
        opinion = generosity + 2 * taste + self.acclaim + whim
        return np.clip(np.round(2 * opinion) / 2, 0.5, 5)

    def _pick(
        self, count: int, taste: np.ndarray | float, among: np.ndarray | None = None
    ) -> np.ndarray:
        """Draw different books, favouring the famous, the acclaimed and those to this taste."""
        appeal = self.books.readership * np.exp(PICKINESS * taste + WORD_OF_MOUTH * self.acclaim)
        if among is None:
            among = np.arange(len(appeal))
        return self.random.choice(
            among, count, replace=False, p=appeal[among] / appeal[among].sum()
        )


def _write(
    path: Path, header: list[str], rows: Iterable[tuple[str, int, float, date]], books: StarterBooks
) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(header)
        writer.writerows(
            (who, books.ids[book], amount, day)
            for who, book, amount, day in sorted(rows, key=lambda row: row[-1])
            if day.year >= books.years[book]  # Nobody has a book before it is published.
        )
    return path
