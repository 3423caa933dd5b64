"""Finding each row's book: by an id, then by title and author, and never by a guess."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from rapidfuzz import fuzz

from bookstore.catalog.lookup import BookRef, find_books
from bookstore.catalog.models import Author, AuthorAlias, Book, Credit
from bookstore.catalog.people import surname_key
from bookstore.catalog.titles import title_key
from bookstore.core.batches import batched
from bookstore.core.text import name_key
from bookstore.readers.library.entries import Entry
from bookstore.readers.library.likeness import Likeness, likeness, share_an_author
from bookstore.readers.library.works import Work, load_works

MOST_CANDIDATES = 12


class Match(NamedTuple):
    """With neither a book nor candidates, the shop lacks it."""

    book_id: int | None = None
    candidates: Sequence[int] = ()


def match_entries(
    entries: Sequence[Entry], progress: Callable[[float], None] = lambda done: None
) -> list[Match]:
    """The number of queries depends on batches, not on rows."""
    named = find_books(ref for entry in entries for ref in _refs(entry))
    works = load_works(named.values())
    rows = [Work.of(entry) for entry in entries]
    matches = [
        _by_id(row, [(ref, works[named[ref]]) for ref in _refs(entry) if named.get(ref) in works])
        for entry, row in zip(entries, rows, strict=True)
    ]
    unsure = [place for place, match in enumerate(matches) if not match.book_id]
    nearby = _Nearby([rows[place] for place in unsure])
    for place in unsure:
        progress(place / len(rows))
        matches[place] = _by_title(rows[place], nearby.books_for(rows[place]), matches[place])
    return matches


def _refs(entry: Entry) -> list[BookRef]:
    isbns = [BookRef(isbn=isbn) for isbn in entry.isbns]
    return [BookRef(book_id=entry.book_id), BookRef(goodreads_id=entry.goodreads_id), *isbns]


def _by_id(row: Work, named: list[tuple[BookRef, Work]]) -> Match:
    for ref, book in named:
        if not row.title.title:
            return Match(book.pk)
        if ref.book_id:  # Another shop's ids are other books here, perhaps by the same author.
            fits = row.key == book.key and (share_an_author(row, book) or not row.authors)
        else:
            fits = row.main == book.main or share_an_author(row, book)
        if fits:
            return Match(book.pk)
    return Match(None, [book.pk for ref, book in named if not ref.book_id and not book.hidden])


def _by_title(row: Work, books: Iterable[Work], doubted: Match) -> Match:
    graded = [(grade, book) for book in books if (grade := likeness(row, book))]
    best = max((grade for grade, _ in graded), default=Likeness.NONE)
    tied = [book for grade, book in graded if grade == best]
    if best == Likeness.SAME:
        tied = _closest(row, tied)
    # "Magician" is not surely "Magician: Apprentice" where there is a "Magician: Master" too.
    rivals = best < Likeness.SAME and sum(book.main == row.main for _, book in graded) > 1
    if best >= Likeness.SAME_BUT_FOR_SUBTITLE and len(tied) == 1 and not rivals:
        return Match(tied[0].pk)
    graded.sort(key=lambda pair: (-pair[0], -fuzz.ratio(row.key, pair[1].key), pair[1].pk))
    shown = [*doubted.candidates, *(book.pk for _, book in graded if not book.hidden)]
    return Match(None, list(dict.fromkeys(shown))[:MOST_CANDIDATES])


def _closest(row: Work, books: list[Work]) -> list[Work]:
    """Among books of one title and author, such as a novel and its adaptation."""
    books = [book for book in books if not book.hidden] or books
    if row.title.volume is not None:
        books = [book for book in books if book.title[2:] == row.title[2:]] or books
    return [book for book in books if row.year and book.year == row.year] or books


class _Nearby:
    """The books that share a title or an author's surname with any of some rows."""

    def __init__(self, rows: list[Work]) -> None:
        self._by_title: dict[str, list[int]] = defaultdict(list)
        self._by_surname: dict[str, list[int]] = defaultdict(list)
        for keys in batched({title_key(row.title.title) for row in rows}):
            for key, pk in Book.objects.filter(title_key__in=keys).values_list("title_key", "pk"):
                self._by_title[key].append(pk)
        _respell_merged_authors(rows)
        wanted = {surname_key(name) for row in rows for name in row.authors}
        authors = Author.objects.values_list("pk", "name") if wanted else []
        surnames = {pk: key for pk, name in authors if (key := surname_key(name)) in wanted}
        for batch in batched(surnames):
            credits = Credit.objects.filter(author__in=batch).values_list("author_id", "book_id")
            for author_id, pk in credits:
                self._by_surname[surnames[author_id]].append(pk)
        lists = [*self._by_title.values(), *self._by_surname.values()]
        self._works = load_works(pk for ids in lists for pk in ids)

    def books_for(self, row: Work) -> list[Work]:
        ids = set(self._by_title.get(title_key(row.title.title), ()))
        for name in row.authors:
            ids.update(self._by_surname.get(surname_key(name), ()))
        return [self._works[pk] for pk in ids if pk in self._works]


def _respell_merged_authors(rows: list[Work]) -> None:
    present = dict(AuthorAlias.objects.values_list("key", "author__name"))
    for row in rows:
        merged = [present[key] for key in map(name_key, row.authors) if key in present]
        row.authors = [*row.authors, *merged]
