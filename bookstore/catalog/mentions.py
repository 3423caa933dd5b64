"""The books and authors that a sentence names. A search guesses; these must be sure."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz

from bookstore.catalog.index import current_index
from bookstore.catalog.index.terms import query_terms, search_words
from bookstore.catalog.index.words import ARTICLES, Wanted
from bookstore.catalog.models import Author
from bookstore.core.text import name_key

MOST_TERMS = 8
MOST_COMPARED = 40
NEARLY = 90  # Out of 100: one slip in "Mathilda", but none in "Emma".


class Mention(NamedTuple):
    phrase: str
    book_ids: list[int]
    is_title: bool
    about_it: list[int]  # Other books with an author's or a series' name in their title.


def books_called(phrases: Sequence[str]) -> Mention | None:
    """The best-known book with one of these titles, or the books of such an author or series.

    Each phrase begins with the one after it, and the first that names something counts.
    """
    spelt = [_bare(search_words(phrase)) for phrase in phrases]
    if not (spelt and spelt[-1]):
        return None
    index, needed = current_index(), len(query_terms(spelt[-1]))
    terms = query_terms(spelt[0])[:MOST_TERMS]
    query = [Wanted(term, place < needed and len(term) > 2) for place, term in enumerate(terms)]
    listing = index.listing
    for forgiving in (False, True):
        ids, fits = index.words.match(query[:needed] if forgiving else query, forgiving=forgiving)
        rows = listing.rows_of(ids)
        shown = (rows >= 0) & ~listing.facts["hidden"][rows] & (fits > 0)
        rows, fits = rows[shown], fits[shown]
        rows = rows[np.argsort(-fits - 0.01 * listing.popularity[rows])[:MOST_COMPARED]]
        rows = rows[np.lexsort((listing.facts["year"][rows], -listing.popularity[rows]))]
        texts = {pk: (index.words.text(pk) or "").split(" | ") for pk in listing.ids[rows].tolist()}
        for phrase, words in zip(phrases, spelt, strict=True):
            if mention := _called(phrase, words, texts):
                return mention
    return None


def _called(phrase: str, words: str, texts: dict[int, list[str]]) -> Mention | None:
    def is_it(name: str) -> bool:
        return fuzz.ratio(words.replace(" ", ""), _bare(name).replace(" ", "")) >= NEARLY

    def is_a_name(names: list[str]) -> bool:
        surname = phrase[0].isupper() and any(name.endswith(f" {words}") for name in names)
        return surname or any(map(is_it, names))

    titled = [pk for pk, names in texts.items() if is_it(names[0])]
    named = [pk for pk, names in texts.items() if is_a_name(names[1:])]
    # "Stephen King" is an author, although it is nearly the title of "Stephen King's N."
    if titled and (not named or any(_bare(texts[pk][0]) == words for pk in titled)):
        titled.sort(key=lambda pk: _bare(texts[pk][0]) != words)
        return Mention(phrase, titled[:1], is_title=True, about_it=[])
    about_it = [pk for pk, names in texts.items() if f" {words} " in f" {names[0]} "]
    return Mention(phrase, named, is_title=False, about_it=about_it) if named else None


def _bare(words: str) -> str:
    first, _, rest = words.partition(" ")
    return rest if rest and first in ARTICLES else words


def authors_in(text: str) -> dict[str, list[int]]:
    """Each run of two to four words that is an author's whole name, with those authors' ids."""
    words = text.split()
    runs = (words[at : at + n] for n in (2, 3, 4) for at in range(len(words) - n + 1))
    by_key = {name_key(" ".join(run)): " ".join(run) for run in runs}
    found: dict[str, list[int]] = {}
    named = Author.objects.filter(key__in=by_key, name__contains=" ")
    for key, author_id in named.values_list("key", "pk"):
        found.setdefault(by_key[key], []).append(author_id)
    return found
