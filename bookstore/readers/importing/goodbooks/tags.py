"""Genres and keywords from the shelves that Goodreads readers put a book on."""

import csv
from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

MOST_GENRES = 4
MOST_KEYWORDS = 10
# A genre needs this share of the leading genre's votes, and a keyword this share of those.
GENRE_SHARE = 0.22
KEYWORD_SHARE = 0.025
FEWEST_VOTES = 3
_FICTION = ("fiction", "novels", "novel")
_NON_FICTION = ("non-fiction", "nonfiction", "non-fic")
# "Contemporary" is also what readers call any book by a living author.
_NOT_CONTEMPORARY = {"Historical Fiction", "Fantasy", "Science Fiction", "Dystopian", "Classics"}


class _Genre(NamedTuple):
    name: str
    suits: str  # "fiction", "fact", "mostly fact" or "either"
    weight: float  # Makes up for shelves that readers use much more or less than booksellers do.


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
        self.useful = {*self._genres, *self._keywords, *_FICTION, *_NON_FICTION}

    def read(self, votes: Mapping[str, int]) -> tuple[list[str], list[str]]:
        """A book's genres and keywords, strongest first, from the readers who used each tag."""
        genres = self._score_genres(votes)
        leading = max(genres.values(), default=0)
        ranked = sorted(genres, key=lambda name: -genres[name])
        chosen = [name for name in ranked if genres[name] >= GENRE_SHARE * leading]
        if _NOT_CONTEMPORARY & set(chosen[:2]):
            chosen = [name for name in chosen if name != "Contemporary Fiction"]
        keywords: Counter[str] = Counter()
        for tag, count in votes.items():
            if tag in self._keywords:
                keywords[self._keywords[tag]] += count
        enough = max(FEWEST_VOTES, KEYWORD_SHARE * leading)
        common = keywords.most_common(MOST_KEYWORDS)
        return chosen[:MOST_GENRES], [keyword for keyword, count in common if count >= enough]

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
