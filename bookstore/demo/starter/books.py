"""The starter catalogue as the arrays that the simulation draws on."""

import csv
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

BOOKS_FILE = Path(__file__).with_name("books.csv")
# Kept apart so that books.csv stays an ordinary catalogue file.
POPULARITY_FILE = Path(__file__).with_name("popularity.csv")

SIMILARITY_WEIGHTS = {"genres": 0.45, "keywords": 0.4, "authors": 0.15}
READERSHIP_PER_POPULARITY_POINT = 1.8


@dataclass(frozen=True)
class StarterBooks:
    """Books are named by their position in books.csv."""

    ids: list[str]
    years: np.ndarray
    popularity: np.ndarray  # 1 (known to enthusiasts) to 5 (known to everyone)
    similarity: np.ndarray  # books × books, 0 to 1
    sequels: dict[int, int]  # book → the next volume of its series

    @cached_property
    def readership(self) -> np.ndarray:
        """Each book's relative chance of being picked up, before taste comes into it."""
        return READERSHIP_PER_POPULARITY_POINT**self.popularity

    @cached_property
    def starting_points(self) -> np.ndarray:
        """The books that can be read without reading another first."""
        return np.setdiff1d(np.arange(len(self.ids)), list(self.sequels.values()))


def load_books() -> StarterBooks:
    rows = _rows(BOOKS_FILE)
    popularity = {row["book_id"]: int(row["popularity"]) for row in _rows(POPULARITY_FILE)}
    volumes = {
        (row["series"], int(row["volume"])): book for book, row in enumerate(rows) if row["series"]
    }
    overlaps = [_overlap([row[column] for row in rows]) for column in SIMILARITY_WEIGHTS]
    return StarterBooks(
        ids=[row["book_id"] for row in rows],
        years=np.array([int(row["year"]) for row in rows]),
        popularity=np.array([popularity[row["book_id"]] for row in rows]),
        similarity=np.average(overlaps, axis=0, weights=list(SIMILARITY_WEIGHTS.values())),
        sequels={
            book: volumes[series, volume + 1]
            for (series, volume), book in volumes.items()
            if (series, volume + 1) in volumes
        },
    )


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _overlap(cells: list[str]) -> np.ndarray:
    """Cosine similarity between cells of labels, in which the first label counts double."""
    labels = [cell.split("; ") for cell in cells]
    columns = {label: column for column, label in enumerate(sorted(set().union(*labels)))}
    vectors = np.zeros((len(cells), len(columns)))
    for vector, names in zip(vectors, labels, strict=True):
        vector[[columns[name] for name in names]] = 1
        vector[columns[names[0]]] = 2
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors @ vectors.T
