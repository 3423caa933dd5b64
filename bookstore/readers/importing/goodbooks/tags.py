"""Genres and keywords from the shelves that Goodreads readers put a book on."""

import csv
from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

MOST_GENRES = 4
MOST_KEYWORDS = 10
MOST_TAGS = 30
# A genre needs this share of the leading genre's votes, and a keyword this share of those.
GENRE_SHARE = 0.22
KEYWORD_SHARE = 0.025
FEWEST_VOTES = 3
_FICTION = ("fiction", "novels", "novel")
_NON_FICTION = ("non-fiction", "nonfiction", "non-fic")
# Every reader of a comic says that it is one, which would drown what it is about.
_SHARE_OF_FORM = {
    "Graphic Novels": 0.25,
    "Picture Books": 0.3,
    "Classics": 0.4,
    "Short Stories": 0.5,
}
# Readers call any book by a living author contemporary, and any imagined world fantasy.
_OUTRANKED_BY = {
    "Contemporary Fiction": {"Historical Fiction", "Fantasy", "Science Fiction", "Classics"},
    "Fantasy": {"Dystopian"},
}
_LOOSELY_USED = {"chick lit", "historical romance", "new adult", "urban fantasy"}


class _Genre(NamedTuple):
    name: str
    suits: str  # "fiction", "fact", "mostly fact" or "either"
    weight: float  # Makes up for shelves that readers use much more or less than booksellers do.


def most_used(votes: Mapping[str, int]) -> list[str]:
    return sorted(votes, key=votes.__getitem__, reverse=True)[:MOST_TAGS]


class TagReader:
    def __init__(self) -> None:
        self._genres: dict[str, list[_Genre]] = defaultdict(list)
        with Path(__file__).with_name("genres.csv").open(encoding="utf-8") as file:
            for row in csv.DictReader(file):
                for tag in row["tags"].split():
                    self._genres[tag].append(_Genre(row["genre"], row["for"], float(row["weight"])))
        lines = Path(__file__).with_name("keywords.txt").read_text(encoding="utf-8").splitlines()
        self._keywords = {
            tag: tags[0].replace("-", " ") for tags in map(str.split, lines[1:]) for tag in tags
        }

    def read(self, votes: Mapping[str, int]) -> tuple[list[str], list[str]]:
        """A book's genres and keywords, strongest first, from the readers who used each tag."""
        scores = self._score_genres(votes)
        leading = max(
            (score * _SHARE_OF_FORM.get(name, 1) for name, score in scores.items()), default=0
        )
        ranked = sorted(scores, key=lambda name: -scores[name])
        genres = [name for name in ranked if scores[name] >= GENRE_SHARE * leading]
        for name, rivals in _OUTRANKED_BY.items():
            if name in genres and rivals & set(genres[: genres.index(name)]):
                genres.remove(name)
        return genres[:MOST_GENRES], self._choose_keywords(votes, leading)

    def _choose_keywords(self, votes: Mapping[str, int], leading: float) -> list[str]:
        counts: Counter[str] = Counter()
        for tag, count in votes.items():
            if tag in self._keywords:
                counts[self._keywords[tag]] += count
        return [
            keyword
            for keyword, count in counts.most_common(MOST_KEYWORDS)
            if count >= FEWEST_VOTES
            and count >= leading * (GENRE_SHARE if keyword in _LOOSELY_USED else KEYWORD_SHARE)
        ]

    def _score_genres(self, votes: Mapping[str, int]) -> dict[str, float]:
        """A novel about a war is shelved under history, but a shop does not put it there."""
        fiction, fact = (
            sum(votes.get(tag, 0) for tag in tags) for tags in (_FICTION, _NON_FICTION)
        )
        if fiction > fact:
            fit = {"fact": 0.0, "mostly fact": 0.4}
        else:
            fit = {"fiction": 0.0} if fact > 2 * fiction else {}
        scores: dict[str, float] = defaultdict(float)
        for tag, count in votes.items():
            for genre in self._genres.get(tag, ()):
                if score := count * genre.weight * fit.get(genre.suits, 1):
                    scores[genre.name] += score
        return scores
