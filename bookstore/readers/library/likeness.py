"""Whether a row of an export and a book in the catalogue are the same work."""

from enum import IntEnum
from functools import lru_cache

from rapidfuzz import fuzz

from bookstore.catalog.people import same_person, surname_key
from bookstore.catalog.titles import same_volume
from bookstore.core.text import fold
from bookstore.readers.library.tongues import script_of
from bookstore.readers.library.works import Work

# Similarities, from 0 to 100.
RESPELT_NAME = 90
RESPELT_SUBTITLE = 90
SIMILAR_TITLE = 80


class Likeness(IntEnum):
    NONE = 0
    TRANSLATION = 1  # Only the author says so.
    PERHAPS = 2
    SAME_BUT_FOR_SUBTITLE = 3
    SAME = 4


def likeness(row: Work, book: Work) -> Likeness:
    if share_an_author(row, book):
        return _by_one_author(row, book)
    if row.main == book.main and _may_be_one_author(row, book):
        return Likeness.PERHAPS
    return Likeness.NONE


def share_an_author(row: Work, book: Work) -> bool:
    return any(_one_person(one, other) for one in row.authors for other in book.authors)


def same_place(row: Work, book: Work) -> bool:
    """Whether both are the same volume of the same series."""
    numbered = row.title.volume is not None and row.title[2:] == book.title[2:]
    return numbered and bool(row.series) and row.series == book.series


def years_apart(row: Work, book: Work) -> int:
    return 0 if row.year is None or book.year is None else abs(row.year - book.year)


def _by_one_author(row: Work, book: Work) -> Likeness:
    numbered = row.title.volume is not None and book.title.volume is not None
    volumes_differ = numbered and row.title[2:] != book.title[2:]
    same_kind = row.derivation == book.derivation
    if row.key == book.key:
        # Sites number a series differently, which matters only if its books share one title.
        renumbered = volumes_differ and _has_own_name(row) and _has_own_name(book)
        if renumbered or same_volume(row.title, book.title):
            return Likeness.SAME if same_kind else Likeness.PERHAPS
        return Likeness.NONE if volumes_differ and not _has_own_name(book) else Likeness.PERHAPS
    if _series_then_title(row, book) or _series_then_title(book, row):
        sure = same_kind and not volumes_differ
        return Likeness.SAME_BUT_FOR_SUBTITLE if sure else Likeness.PERHAPS
    if volumes_differ and row.series and row.series == book.series:
        return Likeness.NONE
    if row.main == book.main:
        sure = same_kind and not volumes_differ and _subtitle_is_incidental(row, book)
        return Likeness.SAME_BUT_FOR_SUBTITLE if sure else Likeness.PERHAPS
    if same_place(row, book) or row.key == book.subtitle or row.subtitle == book.key:
        return Likeness.PERHAPS
    if years_apart(row, book) > 1:
        return Likeness.NONE
    if _similar_titles(row, book):
        return Likeness.PERHAPS
    return Likeness.NONE if row.tongue == book.tongue else Likeness.TRANSLATION


def _has_own_name(work: Work) -> bool:
    """Whether it is one volume of a series, and not called after the series."""
    return work.title.last_volume is None and bool(work.series) and work.key not in work.series


def _series_then_title(long: Work, short: Work) -> bool:
    """As "Mistborn: The Final Empire" is to "The Final Empire"."""
    return long.subtitle == short.key and long.main in (long.series, short.series)


def _subtitle_is_incidental(row: Work, book: Work) -> bool:
    """It is in "Flow: The Psychology of Optimal Experience", but not in "Dune: House Atreides"."""
    if years_apart(row, book) > 1 or not any(_one_person(n, book.authors[0]) for n in row.authors):
        return False
    if row.subtitle and book.subtitle:
        digits = [[char for char in work.subtitle if char.isdigit()] for work in (row, book)]
        return (
            digits[0] == digits[1] and fuzz.ratio(row.subtitle, book.subtitle) >= RESPELT_SUBTITLE
        )
    names_a_series = any(row.main in work.series for work in (row, book))
    return same_place(row, book) or not names_a_series


def _similar_titles(row: Work, book: Work) -> bool:
    shorter, longer = sorted((row.main, book.main), key=len)
    contained = len(shorter) >= 8 and shorter in longer and shorter not in (row.series, book.series)
    pairs = ((shorter, longer), (row.key, book.key))
    return contained or any(fuzz.ratio(*pair) >= SIMILAR_TITLE for pair in pairs)


def _may_be_one_author(row: Work, book: Work) -> bool:
    if not row.authors or not book.authors:
        return row.key == book.key
    one, other = row.authors[0], book.authors[0]
    return (
        script_of(one) != script_of(other)
        or fuzz.ratio(surname_key(one), surname_key(other)) >= SIMILAR_TITLE
    )


@lru_cache(maxsize=4096)
def _one_person(one: str, other: str) -> bool:
    """Beyond `same_person`: another spelling, the surname first, or one more name."""
    names = fold(one), fold(other)
    compare = fuzz.token_set_ratio if all(" " in name for name in names) else fuzz.ratio
    return same_person(one, other) or compare(*names) >= RESPELT_NAME
