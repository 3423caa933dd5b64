"""The word index of the whole catalogue: a large segment, and smaller ones for later changes."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bookstore.catalog.index.terms import Vocabulary, index_terms

ARTICLES = frozenset({"the", "a", "an"})
NOT_IN_TITLE = -2

# How well a term stands for what was typed, where the very word is 1.
BEGUN = 0.9
BEGUN_AND_LEFT = 0.7  # Only the last word of a query is likely to be unfinished.
MISSPELT = (1.0, 0.65, 0.5)  # By the number of slips.
SOUNDS_ALIKE = 0.5
BEGUN_BADLY = 0.45
WRONG_FIRST_LETTER = 0.4

WHOLE_TITLE_BONUS = 0.25
TITLE_START_BONUS = 0.04


class Wanted(NamedTuple):
    term: str
    required: bool


class _Meaning(NamedTuple):
    quality: float
    numbers: range  # Of terms.
    spelt_out: bool


class Segment:
    """An inverted index of some books' titles, authors and series. It never changes."""

    def __init__(self, texts: dict[int, str]) -> None:
        """`texts` holds each book's `search_text` by its id."""
        self.texts = dict(sorted(texts.items()))
        self.book_ids = np.fromiter(self.texts, np.int64, len(texts))
        terms: list[str] = []
        sizes = []
        for text in self.texts.values():
            title, _, names = text.partition(" | ")
            words, others = index_terms(title)
            if len(words) > 1 and words[0] in ARTICLES:
                others.append(words.pop(0))
            own, other = index_terms(names.replace("|", "  "))
            terms += [*words, *others, *own, *other]
            sizes.append((len(words), len(words) + len(others) + len(own) + len(other)))
        self._title_lengths, counts = np.array(sizes, np.int32).reshape(-1, 2).T.copy()
        self.vocabulary = Vocabulary(set(terms))
        self._invert(terms, counts)

    def _invert(self, terms: list[str], counts: NDArray[np.int32]) -> None:
        """Sorts every occurrence by term, so that the terms with one beginning make one slice."""
        numbers = {term: number for number, term in enumerate(self.vocabulary.terms)}
        term_numbers = np.fromiter(map(numbers.__getitem__, terms), np.int32, len(terms))
        books = np.repeat(np.arange(len(counts)), counts)
        places = np.arange(len(terms)) - (np.cumsum(counts) - counts)[books]
        places[places >= self._title_lengths[books]] = NOT_IN_TITLE
        order = np.argsort(term_numbers, kind="stable")
        self._books, self._places = books[order], places[order].astype(np.int16)
        self._starts = np.searchsorted(term_numbers[order], np.arange(len(numbers) + 1))

    def match(
        self, query: list[Wanted], *, forgiving: bool, spare: int = 0
    ) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
        """The ids of the books that lack at most `spare` required terms, and how well each fits."""
        size = len(self.book_ids)
        fit = np.zeros(size, np.float32)
        lacking = np.zeros(size, np.int8)
        starts_title = np.ones(size, bool)
        title_words = np.zeros(size, np.int8)  # How many the query spells out.
        first = -1 if len(query) > 1 and query[0].term in ARTICLES else 0
        for place, (term, required) in enumerate(query, start=first):
            best = np.zeros(size, np.float32)
            in_place, in_title = np.zeros((2, size), bool)
            last = place - first == len(query) - 1
            for quality, numbers, spelt_out in self._meanings(term, last, forgiving):
                found = slice(self._starts[numbers.start], self._starts[numbers.stop])
                books, places = self._books[found], self._places[found]
                best[books] = quality
                in_place[books[places == place]] = True
                if spelt_out:
                    in_title[books[places != NOT_IN_TITLE]] = True
            fit += best
            if required:
                lacking += best == 0
            if place >= 0:
                starts_title &= in_place
                title_words += in_title
        rows = np.flatnonzero(lacking <= spare)
        whole_title = title_words[rows] >= self._title_lengths[rows].clip(1)
        bonus = TITLE_START_BONUS * starts_title[rows] + WHOLE_TITLE_BONUS * whole_title
        return self.book_ids[rows], (fit[rows] / len(query) + bonus).astype(np.float32)

    def _meanings(self, typed: str, last: bool, forgiving: bool) -> list[_Meaning]:
        """What it may stand for, the worst first so that better meanings overwrite it."""
        vocabulary = self.vocabulary
        begun = vocabulary.starting_with(typed)
        single = [(1.0, begun.start, True)] if typed in vocabulary else []
        for number, slips in vocabulary.misspelt_as(typed) if forgiving else []:
            starts_right = vocabulary.terms[number][0] == typed[0]
            quality = MISSPELT[slips] if starts_right else WRONG_FIRST_LETTER
            single.append((quality, number, starts_right))
        if forgiving:
            single += [(SOUNDS_ALIKE, number, True) for number in vocabulary.sounding_like(typed)]
        if forgiving and last:
            single += [(BEGUN_BADLY, number, False) for number in vocabulary.begun_badly_as(typed)]
        meanings = [_Meaning(BEGUN if last else BEGUN_AND_LEFT, begun, False)]
        meanings += [_Meaning(quality, range(n, n + 1), whole) for quality, n, whole in single]
        return sorted(meanings, key=lambda meaning: meaning.quality)


@dataclass(frozen=True)
class Words:
    # Oldest first, each with the ids of its books that a later one has replaced.
    segments: tuple[tuple[Segment, NDArray[np.int64]], ...] = ()

    def __contains__(self, term: str) -> bool:
        return any(term in segment.vocabulary for segment, _ in self.segments)

    def with_texts(self, texts: dict[int, str]) -> "Words":
        """Only segments of about the change's size are rebuilt, so there are never many."""
        texts = {book_id: text for book_id, text in texts.items() if text != self.text(book_id)}
        if not texts:
            return self
        kept = list(self.segments)
        while kept and len(kept[-1][0].texts) <= 2 * len(texts):
            texts = kept.pop()[0].texts | texts
        added = Segment(texts)
        kept = [(segment, np.union1d(replaced, added.book_ids)) for segment, replaced in kept]
        return Words((*kept, (added, added.book_ids[:0])))

    def match(
        self, query: list[Wanted], *, forgiving: bool, spare: int = 0
    ) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
        """Ids and how well each fits. Deleted books may be among them."""
        ids, fits = [np.empty(0, np.int64)], [np.empty(0, np.float32)]
        for segment, replaced in self.segments:
            found, fit = segment.match(query, forgiving=forgiving, spare=spare)
            current = np.isin(found, replaced, invert=True)
            ids.append(found[current])
            fits.append(fit[current])
        return np.concatenate(ids), np.concatenate(fits)

    def text(self, book_id: int) -> str | None:
        for segment, _ in reversed(self.segments):
            if book_id in segment.texts:
                return segment.texts[book_id]
        return None
