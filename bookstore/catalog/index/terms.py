"""The terms under which text is indexed, and finding one by its start, spelling or sound."""

import re
from bisect import bisect_left
from collections.abc import Iterable

import numpy as np
from jellyfish import metaphone
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from bookstore.catalog.titles import title_parts
from bookstore.core.scripts import UNSPACED, UNSPACED_RUN, character_pairs
from bookstore.core.text import fold

_SPACE_IN_RUN = re.compile(f"(?<={UNSPACED}) (?={UNSPACED})")
_INITIALS = re.compile(r"\b[a-z](?: [a-z]\b(?![#+]))+")
_SIGNED_LETTER = re.compile(r"\b([A-Za-z](?:#(?!\w)|\+\+))")
_ARABIC_ARTICLE = "ال"
# Letters that people type for one another: katakana and hiragana, and Arabic and Persian endings.
_ALIKE = {code: code - 0x60 for code in range(0x30A1, 0x30F7)} | str.maketrans("ةىیک", "هييك")

SHORTEST_WITH_A_TYPO = 3
SHORTEST_WITH_TWO_TYPOS = 8
SHORTEST_UNFINISHED_WITH_A_TYPO = 5
MOST_SLIPS_BY_EAR = 3  # From "air" to "eyre".


def search_words(text: str) -> str:
    """Folded, but for the signs that tell C from C# and C++."""
    if "#" not in text and "+" not in text:
        return fold(text)
    parts = enumerate(_SIGNED_LETTER.split(text))  # Every second part is such a letter.
    return " ".join(filter(None, (part.lower() if n % 2 else fold(part) for n, part in parts)))


def search_text(title: str, names: Iterable[str]) -> str:
    """A book's title and whatever else it is asked for by, each apart from the others."""
    texts = dict.fromkeys([title, title_parts(title).main, *names])
    first, *others = dict.fromkeys(map(search_words, texts))
    return " | ".join([first, *filter(None, others)])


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
        sounds = np.fromiter(map(_sound, self.terms), np.int64, len(self.terms))
        self._by_sound = np.argsort(sounds).astype(np.int32)
        self._sounds = sounds[self._by_sound]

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

    def sounding_like(self, typed: str) -> list[int]:
        """The numbers of the terms that an English speaker could have spelt that way."""
        if not (sound := _sound(typed)):
            return []
        first, end = self._sounds.searchsorted(sound), self._sounds.searchsorted(sound, "right")
        alike = {number: self.terms[number] for number in self._by_sound[first:end].tolist()}
        return [number for number, _ in _within(MOST_SLIPS_BY_EAR, typed, alike)]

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


def sound_alike(one: str, other: str) -> bool:
    """Word for word, as "jane air" and "jane eyre" do."""
    ours, theirs = one.split(), other.split()
    return len(ours) == len(theirs) and all(
        word == its or 0 != _sound(word) == _sound(its)
        for word, its in zip(ours, theirs, strict=True)
    )


def _sound(term: str) -> int:
    """A hash of its Metaphone code, in which all first vowels are alike. Nought if it has none."""
    if len(term) < SHORTEST_WITH_A_TYPO or not (term.isascii() and term.isalpha()):
        return 0
    code = metaphone(term)
    return hash(f"A{code[1:]}" if term[0] in "aeiou" else code)


def _within(slips: int, typed: str, terms: dict[int, str]) -> list[tuple[int, int]]:
    found = process.extract(typed, terms, scorer=OSA.distance, score_cutoff=slips, limit=None)
    return [(number, int(distance)) for _, distance, number in found]


def _letter_sets(terms: list[str]) -> NDArray[np.uint32]:
    """For each term, one bit for each letter in it. Different letters may share a bit."""
    codes = np.frombuffer("".join(terms).encode("utf-32-le"), np.uint32)
    lengths = np.fromiter(map(len, terms), np.intp, len(terms))
    return np.bitwise_or.reduceat(np.uint32(1) << (codes % 32), np.cumsum(lengths) - lengths)
