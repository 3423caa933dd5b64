"""Ranks books for a wish: by its words, by their meaning, and by the books that it names."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from . import series, similar
from .catalogue import Catalogue
from .learn.wish_index import BYTE, signs
from .model import Model
from .picks import Reason, ReasonKind
from .rules import Eligibility, Ranking, best_among, by_score
from .tables import Array, SparseRows, best, locate, totals
from .wish import Sought, Wish, term_keys

BY_WORDS, BY_MEANING = 200, 400  # The books that are shortlisted in each way.
ENOUGH_AUTHORS = 20  # Among the named books' neighbours, to fill a varied shelf.
HALF_WAY = 20  # The place on a similar shelf that counts half as much as the first.
TEENAGER = 13
WORDS_WEIGHT = 0.5  # Beside cosines.
FILED_UNDER = 1.8  # A genre or an author counts as much as a word that is used four times.
FEEDBACK_BOOKS = 10  # The best matches show what else a match is like (Rocchio).
SAMPLE = 48  # Of a word's books, to tell whether the word is what the wish is about.
LEAST_CLOSENESS = 0.22  # Nonsense comes this near to some book.
TOO_WEAK = 0.3  # Of the best fit.
LEAST_SIMILARITY = 0.45
WORTH_NAMING = 0.4  # Of the weight of the wish's most telling word.
# These are added to a fit of 1 at best.
TASTE, RIGHT_AGE, SEVERAL_BOOKS = 0.1, 0.3, -0.15


class _Answers(NamedTuple):
    """One way to answer a thing sought: the books that do, how well, and what to tell."""

    rows: Array
    weights: Array
    reason: Reason


class Words:
    """Which books answer each thing sought. `rows` places an index of only some of the books."""

    def __init__(
        self, catalogue: Catalogue, index: Mapping[str, Array], rows: Array | None = None
    ) -> None:
        self._catalogue, self._index, self._rows = catalogue, index, rows
        self._books = SparseRows.load(index, "books_by_word")

    def _ways(self, sought: Sought) -> list[_Answers]:
        catalogue, books, ways = self._catalogue, self._books, []
        keys = term_keys(
            [word.casefold() for word in sought.words], str(self._index["word_language"][0])
        )
        for word, term in zip(sought.words, locate(self._index["word_keys"], keys), strict=True):
            if term >= 0:
                rows = books[term] if self._rows is None else self._rows[books[term]]
                weights = books.weights[books.starts[term] : books.starts[term + 1]]
                ways.append(_Answers(rows, weights, Reason(ReasonKind.MATCHES, words=(word,))))
        for ids, known, table, reason in (
            (sought.genre_ids, catalogue.genre_ids, catalogue.books_by_genre, _in_genre),
            (sought.author_ids, catalogue.author_ids, catalogue.books_by_author, _by_author),
        ):
            for row in locate(known, ids) if ids else ():
                if row >= 0:
                    weights = np.full(len(table[row]), FILED_UNDER, np.float32)
                    ways.append(_Answers(table[row], weights, reason(known.item(row))))
        return [way for way in ways if len(way.rows)]

    def find(self, sought: tuple[Sought, ...]) -> list[list[_Answers]]:
        return [ways for each in sought if (ways := self._ways(each))]


def _in_genre(genre_id: int) -> Reason:
    return Reason(ReasonKind.CATALOGUE, genre_id=genre_id)


def _by_author(author_id: int) -> Reason:
    return Reason(ReasonKind.SAME_AUTHOR, author_id=author_id)


def _unit(vector: Array) -> Array:
    return vector / np.float32(np.linalg.norm(vector) + 1e-9)


def _scaled(scores: Array) -> Array:
    return scores.clip(0) / max(scores.max(initial=0), 1e-9)


def open_to(wish: Wish, eligible: Eligibility, words: Words) -> Array:
    """The books that may be offered. Who asks for a book like one knows of its sequels."""
    catalogue, among = eligible.catalogue, eligible.in_order.copy()
    for seed in catalogue.rows_of(wish.like).tolist():
        if wish.age is None or wish.age < TEENAGER:
            among = eligible.apart_from(seed, among)
        else:  # "Like Matilda, for adults" must leave the children's shelves.
            among[seed] = among[series.holding(catalogue, seed)] = False
        if (its_series := catalogue.series.item(seed)) >= 0:
            among[catalogue.books_by_series[its_series]] = False
    among[catalogue.rows_of(wish.ruled_out)] = False
    if wish.by:
        theirs = (way.rows for ways in words.find((Sought(author_ids=wish.by),)) for way in ways)
        among &= catalogue.mask(np.concatenate([np.zeros(0, int), *theirs]))
    for ways in words.find(wish.unwanted):
        for way in ways:
            among[way.rows] = False
    return among


class _ByText:
    """BM25 and the text model's cosine, each pooled over an author's books, and then feedback."""

    def __init__(
        self, catalogue: Catalogue, found: list[list[_Answers]], meaning: Array | None
    ) -> None:
        self._catalogue, self._found, self._meaning = catalogue, found, meaning
        weights = np.array([self._weight(ways) for ways in found])
        self._weights = weights / max(weights.sum(), 1e-9)
        self._own = np.zeros(catalogue.size, np.float32)
        for ways, weight in zip(found, self._weights.astype(np.float32), strict=True):
            if len(ways) == 1:
                np.add.at(self._own, ways[0].rows, ways[0].weights * weight)
                continue
            either = np.zeros_like(self._own)
            for way in ways:
                # "Dark" five times is a title or a villain. Three such words are a mood.
                np.add.at(
                    either, way.rows, way.weights.clip(max=1) if way.reason.words else way.weights
                )
            self._own += either * (weight * 1.5) / (1 + either / 2)  # A second way adds less.
        self._matched = np.flatnonzero(self._own > 0)
        authors = catalogue.lead_authors[self._matched] + 1
        self._of_author = totals(authors, self._own[self._matched], len(catalogue.author_ids) + 1)
        self._of_author[0] = 0

    def _vectors(self, rows: Array) -> Array:
        arrays = self._catalogue.arrays
        if self._meaning is not None:
            return arrays["book_meanings"].take(rows, axis=0) * np.float32(1 / BYTE)
        if isinstance(self._catalogue, Model):
            return self._catalogue.content_vectors.take(rows, axis=0)
        return np.zeros((len(rows), 1), np.float32)

    def _weight(self, ways: list[_Answers]) -> float:
        """Its rarity, and how far its books are on the wish's subject: "tells" is not."""
        rows = max((way.rows for way in ways), key=len)
        rarity = float(np.log1p(self._catalogue.size / len(rows)))
        if self._meaning is None or len(self._found) == 1:
            return rarity
        centre = _unit(self._vectors(rows[:: len(rows) // SAMPLE + 1]).sum(axis=0))
        return rarity * max(float(centre @ self._meaning), 0.02)

    def _by_words(self, rows: Array) -> Array:
        catalogue = self._catalogue
        shared = self._of_author[catalogue.lead_authors[rows] + 1]
        return self._own[rows] + shared / np.exp(catalogue.author_output[rows])

    def _first_pass(self, rows: Array) -> tuple[Array, Array, Array, Array]:
        """Their scores, vectors and closeness to the wish, and the centre of the best of them."""
        vectors = self._vectors(rows)
        closeness = np.zeros(len(rows)) if self._meaning is None else vectors @ self._meaning
        scores = closeness + WORDS_WEIGHT * self._by_words(rows)
        leaders = best(scores, FEEDBACK_BOOKS)
        # Where few books match well, the rest of the ten must not lead the others astray.
        pull = (_scaled(scores[leaders]) ** 2).astype(np.float32)
        return scores, vectors, closeness, _unit(pull @ vectors[leaders])

    def shortlist(self, among: Array) -> Array:
        rows = self._matched[among[self._matched]]
        rows = rows[best(self._own[rows], BY_WORDS)]
        if self._meaning is None:
            return rows
        heading = self._meaning + self._first_pass(rows[: 5 * FEEDBACK_BOOKS])[-1]
        agreement = np.zeros(self._catalogue.size, np.int16)
        bits = self._catalogue.arrays["meaning_signs"], signs(heading[None])
        for of_books, of_wish in zip(*bits, strict=True):
            agreement -= np.bitwise_count(of_books ^ of_wish)
        return np.append(rows, best_among(agreement, among, BY_MEANING))

    def fit(self, rows: Array) -> tuple[Array, Array]:
        """From 0 to 1, and whether each book can be said to answer the words at all."""
        scores, vectors, closeness, centre = self._first_pass(rows)
        fit = _scaled(scores + vectors @ centre)
        return fit, ((self._own[rows] > 0) | (closeness >= LEAST_CLOSENESS)) & (fit >= TOO_WEAK)

    def matches(self, rows: Array) -> list[list[Reason]]:
        """What each book has of the wish, in the order of the wish."""
        told: list[list[Reason]] = [[] for _ in rows]
        for ways, weight in zip(self._found, self._weights, strict=True):
            if self._meaning is not None and weight < WORTH_NAMING * self._weights.max():
                continue
            untold = np.ones(len(rows), bool)
            for way in ways:
                has = untold & (locate(way.rows, rows.astype(way.rows.dtype)) >= 0)
                untold &= ~has
                for book in has.nonzero()[0].tolist():
                    told[book].append(way.reason)
        return told


class _ByBooks:
    """The named books' own similar shelves, and nearness in content for the books beyond them."""

    def __init__(self, model: Model, seeds: Array, among: Array) -> None:
        self._model, self._seeds = model, seeds
        self._shelves: list[tuple[Array, Array, Ranking]] = []
        for seed in seeds.tolist():
            taken = 0
            rankings = similar.rankings(model, seed, "blend", among)
            for ranking, (rows, _) in (
                (each, batch) for each in rankings for batch in each.batches
            ):
                # By place, since the scores of one author's books tower over all others.
                scores = HALF_WAY / (HALF_WAY + taken + np.arange(len(rows)))
                self._shelves.append((rows, scores, ranking))
                taken += len(rows)
                authors = set(model.lead_authors[self.shortlist()].tolist())
                if len(authors) >= ENOUGH_AUTHORS or taken >= BY_WORDS:
                    break

    def shortlist(self) -> Array:
        return np.concatenate([np.zeros(0, np.intp), *(rows for rows, *_ in self._shelves)])

    def _similarity(self, rows: Array) -> Array:
        vectors = self._model.content_vectors
        return vectors.take(rows, axis=0) @ vectors[self._seeds].T

    def fit(self, rows: Array) -> tuple[Array, Array]:
        """As `_ByText.fit`. The rows are in order, and include the shortlist."""
        similarity, listed = self._similarity(rows), np.zeros(len(rows))
        for neighbours, scores, _ in self._shelves:
            listed[rows.searchsorted(neighbours)] += scores
        answers = (listed > 0) | (similarity.max(axis=1) >= LEAST_SIMILARITY)
        return _scaled(_scaled(listed) + _scaled(similarity.mean(axis=1))), answers

    def reasons(self, rows: Array) -> list[Reason | None]:
        similarity = self._similarity(rows)
        nearest = self._model.book_ids[self._seeds[similarity.argmax(axis=1)]].tolist()
        told = [
            Reason(ReasonKind.SIMILAR_CONTENT, book_id) if near else None
            for book_id, near in zip(
                nearest, similarity.max(axis=1) >= LEAST_SIMILARITY, strict=True
            )
        ]
        strongest = np.zeros(len(rows))
        for neighbours, scores, ranking in self._shelves:
            here = ((rows[:, None] == neighbours) * scores).max(axis=1, initial=0)
            better = np.flatnonzero(here > strongest)
            strongest[better] = here[better]
            for place, reason in zip(better, ranking.reasons(rows[better]), strict=True):
                told[place] = reason
        return told


def _one_reason(similarity: Reason | None, matches: list[Reason]) -> Reason:
    words = tuple(dict.fromkeys(word for match in matches for word in match.words))[:3]
    others = (match for match in matches if not match.words)
    if main := similarity or next(others, None):
        return main._replace(words=words)
    return Reason(ReasonKind.MATCHES, words=words)


def ranking(
    catalogue: Catalogue,
    wish: Wish,
    words: Words,
    among: Array,
    taste: Array,
    meaning: Array | None = None,
    right_age: Array | None = None,
) -> Ranking:
    """Only books that answer the wish, so it can run out. `taste` scores every book, from 0.

    `meaning` is the wish's text vector, and `right_age` is from -1 to 1 for each book.
    """
    seeds = catalogue.rows_of(wish.like)
    by_text = _ByText(catalogue, words.find(wish.sought), meaning)
    by_books = None
    if len(seeds) and isinstance(catalogue, Model):
        by_books = _ByBooks(catalogue, seeds, among)
    lists = [by_text.shortlist(among), *([by_books.shortlist()] if by_books else [])]
    rows = np.unique(np.concatenate(lists))
    fit, answers = by_text.fit(rows)
    if by_books:
        similarity, alike = by_books.fit(rows)
        # It must have both, and where no book has, the named books say more than a word does.
        fit = (fit * answers + 0.5) * np.sqrt(similarity + 0.01) if answers.any() else similarity
        answers = answers | alike
    rows, fit = rows[answers], _scaled(fit[answers])

    several = catalogue.arrays["book_is_collection"][rows] | ~np.isnan(catalogue.last_volumes[rows])
    scores = fit + TASTE * np.sqrt(_scaled(taste[rows])) + SEVERAL_BOOKS * several
    if right_age is not None:
        scores += RIGHT_AGE * right_age[rows]

    def reasons(chosen: Array) -> list[Reason]:
        alike = by_books.reasons(chosen) if by_books else [None] * len(chosen)
        return list(map(_one_reason, alike, by_text.matches(chosen)))

    return Ranking([by_score(rows, scores)], reasons)
