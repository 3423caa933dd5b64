"""Finding each row's book: by an id, then by the catalogue's matcher, or else as a translation."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz

from bookstore.catalog.lookup import BookRef, find_books
from bookstore.catalog.matching import (
    DIFFERENT,
    Grade,
    Shortlist,
    compare,
    compare_authors,
    same_place,
    script_of,
    years_apart,
)
from bookstore.catalog.works import Work, load_works
from bookstore.core.text import fold
from bookstore.readers.library.entries import Entry

MOST_CANDIDATES = 12

_COGNATE = 60  # The similarity of "Cementerio" and "Sematary", from 0 to 100.
_ENGLISH_ISBNS = ("9780", "9781", "9798")
_ENGLISH_WORDS = re.compile(r"\b(?:the|of|and|to|with|for|your?|how|from|is)\b")
_OTHER_WORDS = re.compile(
    r"\b(?:el|l[aeo]s?|del?|des|y|un[ae]?|en|que|du|et|il|di|della|da|d?os|uma"
    r"|der|das|und|eine?|von|het|een|och|og|av)\b"
)


class Match(NamedTuple):
    """With neither a book nor candidates, the shop lacks it."""

    book_id: int | None = None
    candidates: Sequence[int] = ()
    small_doubt: str = ""  # If this is all that speaks against the first candidate.


def match_entries(
    entries: Sequence[Entry], progress: Callable[[float], None] = lambda done: None
) -> list[Match]:
    """The number of queries depends on batches, not on rows."""
    named = find_books(ref for entry in entries for ref in _refs(entry))
    works = load_works(named.values())
    rows = [entry.work for entry in entries]
    matches = [
        _by_id(row, [(ref, works[named[ref]]) for ref in _refs(entry) if named.get(ref) in works])
        for entry, row in zip(entries, rows, strict=True)
    ]
    unsure = [place for place, match in enumerate(matches) if not match.book_id]
    shortlist = Shortlist([rows[place] for place in unsure])
    for place in unsure:
        progress(place / len(rows))
        row, isbn = rows[place], "".join(entries[place].isbns[:1])
        match = _by_title(row, shortlist.for_row(row))
        if not match.book_id:
            offered = [*match.candidates, *matches[place].candidates]
            if not match.small_doubt:
                offered += _translated(row, isbn, shortlist.by_author(row))
            match = match._replace(candidates=list(dict.fromkeys(offered))[:MOST_CANDIDATES])
        matches[place] = match
    return matches


def _refs(entry: Entry) -> list[BookRef]:
    isbns = [BookRef(isbn=isbn) for isbn in entry.isbns]
    return [BookRef(book_id=entry.book_id), BookRef(goodreads_id=entry.goodreads_id), *isbns]


def _by_id(row: Work, named: list[tuple[BookRef, Work]]) -> Match:
    for ref, book in named:
        one_author = compare_authors(row, book).likely
        if ref.book_id:  # Another shop's ids are other books here, perhaps by the same author.
            one_volume = row.volumes in (None, book.volumes) and row.parts == book.parts
            fits = one_volume and (one_author or not row.authors)
        else:
            fits = one_author or row.main == book.main
        if fits or not row.title.title:
            return Match(book.pk)
    return Match(None, [book.pk for ref, book in named if not ref.book_id and not book.hidden])


def _by_title(row: Work, books: list[Work]) -> Match:
    verdicts = {book: compare(row, book) for book in books}
    alike = [book for book in books if verdicts[book].grade]
    # Grade and likelihood, without the reason.
    best = max(verdicts.values(), default=DIFFERENT)[:2]
    tied = _closest(row, [book for book in alike if verdicts[book][:2] == best])
    alike.sort(
        key=lambda book: (
            book not in tied,
            -verdicts[book].grade - verdicts[book].likely,
            years_apart(row, book),
            -fuzz.ratio(row.whole, book.whole),
            book.pk,
        )
    )
    shown = [book.pk for book in alike if not book.hidden]
    if len(tied) != 1 or not (verdict := verdicts[tied[0]]).likely:
        return Match(None, shown)
    sure = verdict.grade == Grade.SAME
    if any(_casts_doubt(row, tied[0], other, sure=sure) for other in books):
        return Match(None, shown)
    return Match(tied[0].pk) if sure else Match(None, shown, "" if tied[0].hidden else verdict.why)


def _closest(row: Work, books: list[Work]) -> list[Work]:
    """Among books that fit equally well, such as a novel and its adaptation."""
    books = [book for book in books if not book.hidden] or books
    books = [book for book in books if row.volumes and book.volumes == row.volumes] or books
    return [book for book in books if row.year and book.year == row.year] or books


def _casts_doubt(row: Work, best: Work, other: Work, *, sure: bool) -> bool:
    if other is best or other.hidden or not compare_authors(row, other).likely:
        return False
    if same_place(row, other) and not same_place(row, best):
        return True
    if sure or row.whole == best.whole or row.main != best.main:
        return False
    # A title that the author uses again names a series, and then the subtitle names the book.
    main = fold(row.parts.main).removeprefix("the ")
    return other.main == row.main or (" " in main and f" {main} " in f" {other.words} ")


def _translated(row: Work, isbn: str, by_author: list[Work]) -> list[int]:
    """The author's books, likeliest first, if the row may be one of them in another language."""
    language = _language_of(row.title.title, "", isbn)
    books = [book for book in by_author if not book.hidden]
    near = (book for book in books if years_apart(row, book) <= 1)
    if all(_language_of(book.title.title, book.language, "") == language for book in near):
        return []
    # Sites disagree about years, so the others are offered too. Ties go to the best known.
    books.sort(
        key=lambda book: (
            min(years_apart(row, book), 2),
            -fuzz.ratio(row.main, book.main, score_cutoff=_COGNATE),
        )
    )
    return [book.pk for book in books]


@lru_cache(maxsize=4096)
def _language_of(title: str, code: str, isbn: str) -> str:
    """A rough guess: the title's script or, for the Latin alphabet, whether it is English."""
    if (script := script_of(title)) != "LATIN":
        return script
    words = fold(title)
    if _ENGLISH_WORDS.search(words) or _OTHER_WORDS.search(words):
        english = bool(_ENGLISH_WORDS.search(words))
    elif code or isbn:
        english = code.startswith("en") or isbn.startswith(_ENGLISH_ISBNS)
    else:
        english = all(char.isascii() for char in title if char.isalpha())
    return "ENGLISH" if english else script
