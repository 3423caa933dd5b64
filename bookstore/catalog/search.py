"""Finding books by title, author, series or ISBN."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from bookstore.catalog.browse import Scores, Sort, best_page, sorted_page
from bookstore.catalog.filters import UNFILTERED, Filters, passing
from bookstore.catalog.index import Index, current_index
from bookstore.catalog.index.terms import query_terms, search_words, sound_alike
from bookstore.catalog.index.words import ARTICLES, Wanted, Words
from bookstore.catalog.isbn import isbn13_or_none
from bookstore.catalog.models import Book, Edition
from bookstore.catalog.titles import title_parts

LONGEST_QUERY = 200
MOST_TERMS = 16
# People add these from memory, as in "the dune by herbert".
MINOR_WORDS = ARTICLES | {"and", "by"}
VOLUME_WORD = re.compile(r"\b(?:book|vol|volume) (?=\d)")
POPULARITY_WEIGHT = 0.35  # Beside a fit of about 1.

# The index weighs words one by one. The best few books are then compared with the query as a
# whole, by the similarity of its letters to those of a title or a name, from 0 to 1.
MOST_COMPARED = 20
SIMILARITY_WEIGHT = 1.0
UNRELATED = 0.6  # Unrelated phrases reach this by chance.
NEAR = 0.74
NEARER = 0.01
VERY_NEAR = 0.875  # As a name that sounds the same is.


class Results(NamedTuple):
    ids: list[int]  # Of the page asked for.
    total: int
    meant: int | None = None  # The best book, if it was not found by the words as they were typed.


class _Attempt(NamedTuple):
    ids: NDArray[np.int64]
    fits: NDArray[np.float32]
    as_typed: bool


def search_books(
    query: str,
    filters: Filters = UNFILTERED,
    *,
    sort: Sort | Scores | None = None,
    offset: int = 0,
    limit: int = 20,
) -> Results:
    """The best match first, unless another order is asked for."""
    index = current_index()
    listing = index.listing
    shown = passing(listing, Filters(include_hidden=filters.include_hidden))
    rows, scores, meant = _matches(index, query[:LONGEST_QUERY], shown)
    # Filters come after, so that they narrow what was found and never turn "dune" into "june".
    passes = passing(listing, filters)[rows]
    if sort:
        chosen = np.zeros(len(listing), bool)
        chosen[rows[passes]] = True
        return Results(*sorted_page(listing, chosen, sort, offset, limit), meant)
    return Results(*best_page(listing, rows[passes], scores[passes], offset, limit), meant)


def did_you_mean(query: str, results: Results) -> str:
    """The title or name, as the shop spells it, that a query seems to be a slip for."""
    if results.meant is None:
        return ""
    rows = Book.objects.filter(pk=results.meant).values_list(
        "title", "series__name", "authors__name"
    )
    names = [name for row in rows for name in (title_parts(row[0]).main, *row) if name]
    names += [name.rpartition(" ")[2] for *_, name in rows if name]
    best = process.extractOne(
        query,
        names,
        scorer=fuzz.ratio,
        processor=lambda text: _letters(search_words(text)),
        score_cutoff=100 * UNRELATED,
    )
    return best[0] if best and search_words(best[0]) != search_words(query) else ""


def _matches(
    index: Index, query: str, shown: NDArray[np.bool_]
) -> tuple[NDArray[np.intp], NDArray[np.float32], int | None]:
    """Rows of the listing, their scores, and `Results.meant`.

    A looser attempt counts only if nothing was found before, or it finds something nearer.
    """
    listing, words = index.listing, search_words(query)
    shown = np.append(shown, False)  # The spare place takes deleted books.
    rows, scores = np.empty(0, np.intp), np.empty(0, np.float32)
    nearest, meant = 0.0, None
    for ids, fits, as_typed in _attempts(index.words, query):
        found = listing.rows_of(ids)
        found, fits = found[shown[found]], fits[shown[found]]
        if not len(found):
            continue
        fits = fits + POPULARITY_WEIGHT * listing.popularity[found]
        best = np.argpartition(-fits, min(MOST_COMPARED, len(fits)) - 1)[:MOST_COMPARED]
        texts = [index.words.text(pk) or "" for pk in listing.ids[found[best]].tolist()]
        similarity = _similarities(words, texts)
        fits[best] += SIMILARITY_WEIGHT * (similarity - UNRELATED).clip(0) / (1 - UNRELATED)
        if len(rows) and similarity.max() < min(max(nearest, NEAR) + NEARER, VERY_NEAR):
            continue
        if not as_typed and fits.max() > scores.max(initial=0):
            meant = int(listing.ids[found[fits.argmax()]])
        rows, scores = _best_of_each(rows, scores, found, fits)
        nearest = similarity.max()
        if any(f" {words}" in f" {text}" for text in texts) if as_typed else nearest >= VERY_NEAR:
            break
    return rows, scores, meant


def _best_of_each(
    rows: NDArray[np.intp],
    scores: NDArray[np.float32],
    more_rows: NDArray[np.intp],
    more_scores: NDArray[np.float32],
) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
    if not len(rows):
        return more_rows, more_scores
    rows, scores = np.append(rows, more_rows), np.append(scores, more_scores)
    order = np.argsort(-scores)
    rows, first = np.unique(rows[order], return_index=True)
    return rows, scores[order[first]]


def _similarities(words: str, texts: list[str]) -> NDArray[np.float32]:
    """For each book's search text, how near its nearest title or name is to the whole query."""
    letters = _letters(words)

    def similarity(name: str) -> float:
        alike = fuzz.ratio(letters, _letters(name)) / 100
        return VERY_NEAR if UNRELATED < alike < VERY_NEAR and sound_alike(words, name) else alike

    return np.array([max(map(similarity, text.split(" | "))) for text in texts], np.float32)


def _letters(words: str) -> str:
    return words.removeprefix("the ").replace(" ", "")


def _attempts(words: Words, query: str) -> Iterator[_Attempt]:
    """Ever looser readings of the query."""
    if isbn := isbn13_or_none(query):
        editions = Edition.objects.filter(isbn=isbn)
        ids = np.fromiter(editions.values_list("book_id", flat=True), np.int64)
        yield _Attempt(ids, np.ones(len(ids), np.float32), as_typed=True)
        return
    folded = search_words(query)
    for text in dict.fromkeys([folded, VOLUME_WORD.sub("", folded)]):
        terms = query_terms(text)[:MOST_TERMS]
        if not terms:
            return
        *finished, last = terms
        wanted = [*(Wanted(term, term not in MINOR_WORDS) for term in finished), Wanted(last, True)]
        yield _Attempt(*words.match(wanted, forgiving=False), as_typed=True)
    wanted = _sparing_small_words(terms)
    yield _Attempt(*words.match(wanted, forgiving=True), as_typed=False)
    parted = [part for term in terms for part in _parted(term, words)]
    for respaced in (parted, _joined(terms, words)):
        if respaced != terms:
            found = words.match(_sparing_small_words(respaced), forgiving=True)
            yield _Attempt(*found, as_typed=False)
    if sum(term.required for term in wanted) > 1:
        yield _Attempt(*words.match(wanted, forgiving=True, spare=1), as_typed=False)


def _sparing_small_words(terms: list[str]) -> list[Wanted]:
    """Initials, volume numbers and words like "of" may be missing, if something else is there."""
    small = {term for term in terms if term in MINOR_WORDS or (term.isascii() and len(term) < 3)}
    return [Wanted(term, term not in small or small == set(terms)) for term in terms]


def _parted(term: str, words: Words) -> list[str]:
    """Two words that were run together, as in "spiderman" and "catch22"."""
    if term not in words:
        for cut in sorted(range(2, len(term) - 1), key=lambda cut: abs(2 * cut - len(term))):
            if term[:cut] in words and term[cut:] in words:
                return [term[:cut], term[cut:]]
    return [term]


def _joined(terms: list[str], words: Words) -> list[str]:
    """One word that was typed as two, as in "mocking bird"."""
    joined = terms[:1]
    for term in terms[1:]:
        if joined[-1] + term in words:
            joined[-1] += term
        else:
            joined.append(term)
    return joined
