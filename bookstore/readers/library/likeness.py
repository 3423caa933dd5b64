"""Whether a row of an export and a book in the catalogue are the same work."""

from enum import IntEnum
from functools import lru_cache

from rapidfuzz import fuzz

from bookstore.catalog.people import same_person, surname_key
from bookstore.catalog.titles import same_volume
from bookstore.core.text import fold
from bookstore.readers.library.tongues import tongue_of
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
    if row.key == book.key and _may_be_one_author(row, book):
        return Likeness.PERHAPS
    return Likeness.NONE


def share_an_author(row: Work, book: Work) -> bool:
    return any(_one_person(one, other) for one in row.authors for other in book.authors)


def _by_one_author(row: Work, book: Work) -> Likeness:
    numbered = row.title.volume is not None and book.title.volume is not None
    volumes_differ = numbered and row.title[2:] != book.title[2:]
    same_kind = row.derivation == book.derivation
    if row.key == book.key:
        # Sites number a series differently, which matters only if its books share one title.
        renumbered = volumes_differ and _named_apart_from_series(row, book)
        if renumbered or same_volume(row.title, book.title):
            return Likeness.SAME if same_kind else Likeness.PERHAPS
        return Likeness.NONE if volumes_differ else Likeness.PERHAPS
    if _series_then_title(row, book) or _series_then_title(book, row):
        sure = same_kind and not volumes_differ
        return Likeness.SAME_BUT_FOR_SUBTITLE if sure else Likeness.PERHAPS
    if volumes_differ and row.series == book.series:
        return Likeness.NONE
    if row.main == book.main:
        sure = same_kind and not volumes_differ and _subtitle_is_incidental(row, book)
        return Likeness.SAME_BUT_FOR_SUBTITLE if sure else Likeness.PERHAPS
    if numbered and row.series == book.series:
        return Likeness.PERHAPS
    if _years_differ(row, book):
        return Likeness.NONE
    if _similar_titles(row, book):
        return Likeness.PERHAPS
    return Likeness.NONE if row.tongue == book.tongue else Likeness.TRANSLATION


def _named_apart_from_series(row: Work, book: Work) -> bool:
    single = row.title.last_volume is None and book.title.last_volume is None
    return single and row.key not in row.series and book.key not in book.series


def _series_then_title(long: Work, short: Work) -> bool:
    """As "Mistborn: The Final Empire" is to "The Final Empire"."""
    return long.subtitle == short.key and long.main in (long.series, short.series)


def _subtitle_is_incidental(row: Work, book: Work) -> bool:
    """It is in "Flow: The Psychology of Optimal Experience", but not in "Dune: House Atreides"."""
    if _years_differ(row, book) or not any(_one_person(n, book.authors[0]) for n in row.authors):
        return False
    if row.subtitle and book.subtitle:
        digits = [[char for char in work.subtitle if char.isdigit()] for work in (row, book)]
        return (
            digits[0] == digits[1] and fuzz.ratio(row.subtitle, book.subtitle) >= RESPELT_SUBTITLE
        )
    names_a_series = any(row.main in work.series for work in (row, book))
    same_place = row.title.volume is not None and row.title[2:] == book.title[2:]
    return same_place or not names_a_series


def _similar_titles(row: Work, book: Work) -> bool:
    shorter, longer = sorted((row.main, book.main), key=len)
    contained = len(shorter) >= 8 and shorter in longer and shorter not in (row.series, book.series)
    return contained or fuzz.ratio(shorter, longer) >= SIMILAR_TITLE


def _years_differ(row: Work, book: Work) -> bool:
    return row.year is not None and book.year is not None and abs(row.year - book.year) > 1


def _may_be_one_author(row: Work, book: Work) -> bool:
    if not row.authors or not book.authors:
        return True
    one, other = row.authors[0], book.authors[0]
    scripts = {tongue_of(name, language="en") for name in (one, other)}
    return len(scripts) > 1 or fuzz.ratio(surname_key(one), surname_key(other)) >= SIMILAR_TITLE


@lru_cache(maxsize=4096)
def _one_person(one: str, other: str) -> bool:
    """Beyond `same_person`: "Dostoyevsky" for "Dostoevsky", and "Liu Cixin" for "Cixin Liu"."""
    return same_person(one, other) or fuzz.token_sort_ratio(fold(one), fold(other)) >= RESPELT_NAME
