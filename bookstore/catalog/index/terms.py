"""The terms under which text is indexed, and finding one by its start or by a misspelling."""

import re
from bisect import bisect_left
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from bookstore.core.scripts import UNSPACED, UNSPACED_RUN, character_pairs

_SPACE_IN_RUN = re.compile(f"(?<={UNSPACED}) (?={UNSPACED})")
_INITIALS = re.compile(r"\b[a-z](?: [a-z]\b)+")
_ARABIC_ARTICLE = "ال"
# Letters that people type for one another: katakana and hiragana, and Arabic and Persian endings.
_ALIKE = {code: code - 0x60 for code in range(0x30A1, 0x30F7)} | str.maketrans("ةىیک", "هييك")

SHORTEST_WITH_A_TYPO = 3
SHORTEST_WITH_TWO_TYPOS = 8
SHORTEST_UNFINISHED_WITH_A_TYPO = 5


def query_terms(folded: str) -> list[str]:
    """Words, and overlapping pairs of characters where a script has no spaces."""
    if folded.isascii():
        return folded.split()
    return UNSPACED_RUN.sub(_pairs, folded.translate(_ALIKE)).split()


def index_terms(folded: str) -> tuple[list[str], list[str]]:
    """The text's own terms in order, and other terms that should find it too."""
    others = [initials.replace(" ", "") for initials in _INITIALS.findall(folded)]
    if folded.isascii():
        return folded.split(), others
    folded = _SPACE_IN_RUN.sub("", folded.translate(_ALIKE))
    terms = query_terms(folded)
    # A single character is looked up as the start of a pair, and the last one starts none.
    others += [run[-1] for run in UNSPACED_RUN.findall(folded)]
    others += [term[2:] for term in terms if term.startswith(_ARABIC_ARTICLE) and len(term) > 3]
    return terms, others


def _pairs(match: re.Match[str]) -> str:
    return f" {' '.join(character_pairs(match[0])) or match[0]} "


class Vocabulary:
    def __init__(self, terms: Iterable[str]) -> None:
        self.terms = sorted(terms)
        self._lengths = np.fromiter(map(len, self.terms), np.int16, len(self.terms))
        self._letters = _letter_sets(self.terms)

    def __contains__(self, term: str) -> bool:
        numbers = self.starting_with(term)
        return bool(numbers) and self.terms[numbers.start] == term

    def starting_with(self, start: str) -> range:
        """The numbers of those terms. If `start` is itself a term, it is the first."""
        return range(bisect_left(self.terms, start), bisect_left(self.terms, f"{start}\U0010ffff"))

    def misspelt_as(self, typed: str) -> list[tuple[int, int]]:
        """The number of each term that is a slip or two away, with how many slips."""
        if len(typed) < SHORTEST_WITH_A_TYPO or typed.isdigit():
            return []
        slips = 1 if len(typed) < SHORTEST_WITH_TWO_TYPOS else 2
        # A slip adds one letter and removes one at most, which rules out nearly every term.
        differing = np.bitwise_count(self._letters ^ _letter_sets([typed]))
        near = np.flatnonzero((differing <= 2 * slips) & (abs(self._lengths - len(typed)) <= slips))
        return _within(slips, typed, {number: self.terms[number] for number in near.tolist()})

    def begun_badly_as(self, typed: str) -> list[int]:
        """The numbers of longer terms whose beginning is one slip from an unfinished word."""
        if len(typed) < SHORTEST_UNFINISHED_WITH_A_TYPO or typed.isdigit():
            return []
        same = self.starting_with(typed[0])
        missing = np.bitwise_count(_letter_sets([typed]) & ~self._letters[same.start : same.stop])
        near = (np.flatnonzero(missing <= 1) + same.start).tolist()
        return [
            number
            for length in (len(typed), len(typed) + 1)
            for number, _ in _within(1, typed, {n: self.terms[n][:length] for n in near})
        ]


def _within(slips: int, typed: str, terms: dict[int, str]) -> list[tuple[int, int]]:
    found = process.extract(typed, terms, scorer=OSA.distance, score_cutoff=slips, limit=None)
    return [(number, int(distance)) for _, distance, number in found]


def _letter_sets(terms: list[str]) -> NDArray[np.uint32]:
    """For each term, one bit for each letter in it. Different letters may share a bit."""
    codes = np.frombuffer("".join(terms).encode("utf-32-le"), np.uint32)
    lengths = np.fromiter(map(len, terms), np.intp, len(terms))
    return np.bitwise_or.reduceat(np.uint32(1) << (codes % 32), np.cumsum(lengths) - lengths)
