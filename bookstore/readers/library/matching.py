"""Finding each row's book: by an id, then by title and author, and never by a guess."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rapidfuzz import fuzz

from bookstore.catalog.lookup import BookRef, find_books
from bookstore.readers.library.entries import Entry
from bookstore.readers.library.likeness import (
    Likeness,
    likeness,
    same_place,
    share_an_author,
    years_apart,
)
from bookstore.readers.library.nearby import Nearby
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
    nearby = Nearby([rows[place] for place in unsure])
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


def _by_title(row: Work, books: list[Work], doubted: Match) -> Match:
    graded = [(likeness(row, book), book) for book in books]
    best = max((grade for grade, _ in graded), default=Likeness.NONE)
    tied = [book for grade, book in graded if grade == best]
    if best == Likeness.SAME:
        tied = _closest(row, tied)
    by_author = [book for book in books if best and share_an_author(row, book)]
    sure = best >= Likeness.SAME_BUT_FOR_SUBTITLE and len(tied) == 1
    if sure and not any(_rivals(row, tied[0], other, best) for other in by_author):
        return Match(tied[0].pk)
    if best == Likeness.TRANSLATION:  # Sites disagree about years, so offer the others too.
        tied = by_author
    else:
        tied = [book for grade, book in graded if grade > Likeness.TRANSLATION]
    grades = {book.pk: grade for grade, book in graded}
    tied.sort(
        key=lambda book: (
            -grades[book.pk],
            years_apart(row, book),
            -fuzz.ratio(row.key, book.key),
            book.pk,
        )
    )
    shown = [*doubted.candidates, *(book.pk for book in tied if not book.hidden)]
    return Match(None, list(dict.fromkeys(shown))[:MOST_CANDIDATES])


def _rivals(row: Work, best: Work, other: Work, grade: Likeness) -> bool:
    """Whether another book by the author casts doubt on the best one."""
    if other is best or other.hidden:
        return False
    if same_place(row, other) and not same_place(row, best):
        return True
    if grade == Likeness.SAME or row.main != best.main:
        return False
    # A title that the author uses again names a series, and then the subtitle names the book.
    reused = " " in row.main_words and f" {row.main_words} " in f" {other.words} "
    return reused or other.main == row.main


def _closest(row: Work, books: list[Work]) -> list[Work]:
    """Among books of one title and author, such as a novel and its adaptation."""
    books = [book for book in books if not book.hidden] or books
    if row.title.volume is not None:
        books = [book for book in books if book.title[2:] == row.title[2:]] or books
    return [book for book in books if row.year and book.year == row.year] or books
