"""Finding books by title, author, series or ISBN."""

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from bookstore.catalog.browse import Found, Scores, Sort, best_page, sorted_page
from bookstore.catalog.filters import UNFILTERED, Filters, passing
from bookstore.catalog.index import Index, current_index
from bookstore.catalog.index.terms import query_terms
from bookstore.catalog.index.words import ARTICLES, Wanted, Words
from bookstore.catalog.isbn import isbn13_or_none
from bookstore.catalog.models import Edition
from bookstore.core.text import fold

LONGEST_QUERY = 200
MOST_TERMS = 16
# People add these from memory, as in "the dune by herbert".
MINOR_WORDS = ARTICLES | {"and", "by"}
VOLUME_WORD = re.compile(r"\b(?:book|vol|volume) (?=\d)")
POPULARITY_WEIGHT = 0.35  # Beside a fit of about 1.

Matches = tuple[NDArray[np.intp], NDArray[np.float32]]


def search_books(
    query: str,
    filters: Filters = UNFILTERED,
    *,
    sort: Sort | Scores | None = None,
    offset: int = 0,
    limit: int = 20,
) -> Found:
    """The best match first, unless another order is asked for."""
    index = current_index()
    listing = index.listing
    rows, fit = _matching_rows(index, query, filters)
    if sort:
        chosen = np.zeros(len(listing), bool)
        chosen[rows] = True
        return sorted_page(listing, chosen, sort, offset, limit)
    return best_page(
        listing, rows, fit + POPULARITY_WEIGHT * listing.popularity[rows], offset, limit
    )


def _matching_rows(index: Index, query: str, filters: Filters) -> Matches:
    """Rows of the listing, and how well each fits."""
    listing = index.listing
    rows, fit = np.empty(0, np.intp), np.empty(0, np.float32)
    for ids, fits in _attempts(index.words, query[:LONGEST_QUERY]):
        rows = listing.rows_of(ids)
        shown = np.append(passing(listing, Filters(include_hidden=filters.include_hidden)), False)
        rows, fit = rows[shown[rows]], fits[shown[rows]]
        if len(rows):
            break
    # Filters come after, so that they narrow what was found and never turn "dune" into "june".
    passes = passing(listing, filters)[rows]
    return rows[passes], fit[passes]


def _attempts(words: Words, query: str) -> Iterator[tuple[NDArray[np.int64], NDArray[np.float32]]]:
    """Ever looser readings of the query."""
    if isbn := isbn13_or_none(query):
        editions = Edition.objects.filter(isbn=isbn)
        ids = np.fromiter(editions.values_list("book_id", flat=True), np.int64)
        yield ids, np.ones(len(ids), np.float32)
    folded = fold(query)
    for text in dict.fromkeys([folded, VOLUME_WORD.sub("", folded)]):
        terms = query_terms(text)[:MOST_TERMS]
        if not terms:
            return
        *finished, last = terms
        wanted = [*(Wanted(term, term not in MINOR_WORDS) for term in finished), Wanted(last, True)]
        yield words.match(wanted, forgiving=False)
    yield words.match(_sparing_small_words(terms), forgiving=True)
    parted = [part for term in terms for part in _parted(term, words)]
    for respaced in (parted, _joined(terms, words)):
        if respaced != terms:
            yield words.match(_sparing_small_words(respaced), forgiving=True)


def _sparing_small_words(terms: list[str]) -> list[Wanted]:
    """Initials, volume numbers and words like "of" may be missing, if something else is there."""
    small = {term for term in terms if term in MINOR_WORDS or (term.isascii() and len(term) < 3)}
    return [Wanted(term, term not in small or small == set(terms)) for term in terms]


def _parted(term: str, words: Words) -> list[str]:
    """Two words that were run together, as in "spiderman"."""
    if term not in words:
        for cut in range(len(term) - 3, 2, -1):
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
