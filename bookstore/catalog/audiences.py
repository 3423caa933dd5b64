"""Whom a book is for, from the words, ages and subject codes that the trade uses."""

import re
from collections.abc import Iterable

from django.db import models

from bookstore.core.text import fold


class Audience(models.TextChoices):
    YOUNG = "0-8", "Ages 0 to 8"
    MIDDLE = "9-12", "Ages 9 to 12"
    TEEN = "teen", "Teenagers"
    ADULT = "adult", "Adults"


class AudienceSource(models.TextChoices):
    """From the least sure to the surest."""

    INFERRED = "inferred", "inferred from the book"
    GENRES = "genres", "from its genres"
    SUBJECTS = "subjects", "from its subject codes"
    FILE = "file", "from a file or the API"
    STAFF = "staff", "chosen by staff"


FOR_CHILDREN = (Audience.YOUNG.value, Audience.MIDDLE.value)
TEEN_AGE, ADULT_AGE = 13, 18
_USUAL_SPAN = 4  # "8 up" is sold as 8 to 12.
_RANK = {source: rank for rank, source in enumerate(["", *AudienceSource.values])}
_WORDS = {
    word: audience.value
    for audience, words in [
        (Audience.YOUNG, "baby, toddler, preschool, picture book, early reader"),
        (Audience.MIDDLE, "middle grade, mg"),
        (Audience.TEEN, "teen, teenage, teenager, ya, young adult, adolescent"),
        (Audience.ADULT, "adult, general adult, general, trade"),
    ]
    for word in words.split(", ")
}
_AGES = re.compile(
    r"(?:ages? ?)?(?P<up_to>up to |under )?(?P<first>\d{1,3})(?: ?(?:-|–|to) ?(?P<last>\d{1,3}))?"
    r"(?: ?(?:\+|-|years?|yrs|and|&|up|over|older|old))*\.?"
)
# Thema and BIC share these letters for "interest age from about N".
_INTEREST_AGES = dict(zip("BCDFGHJKLMNPQSTU", range(3, 19), strict=True))
# BISAC's concept books, bedtime books, first readers and nursery rhymes.
_FOR_THE_YOUNGEST = re.compile(
    r"JUV(?:009|010|043|044|055)|JNF(?:013|045)|YB[A-Z0-9]*$"
    r"|JUVENILE \w+ ?/ ?(?:CONCEPTS|BEDTIME|NURSERY|READERS)"
)
_FOR_TEENAGERS = re.compile(r"YA[FN]\d{6}|YOUNG ADULT (?:NON)?FICTION ?/")
_FOR_CHILDREN = re.compile(r"(?:JUV|JNF)\d{6}|JUVENILE (?:NON)?FICTION ?/")


def may_replace(stored_source: str, source: str) -> bool:
    return _RANK[source] >= _RANK[stored_source]


def youngest_age(birth_year: int, this_year: int) -> int:
    """Their birthday may be still to come."""
    return max(this_year - birth_year - 1, 0)


def audience_of_ages(youngest: float | None, oldest: float | None) -> str:
    """The band that holds the middle of the range. Either end may be missing."""
    if oldest is not None and oldest > ADULT_AGE and youngest is not None:
        oldest = None  # "12 to 99"
    if youngest is None:
        if oldest is None:
            return ""
        youngest = max(oldest - _USUAL_SPAN, 0)
    if youngest >= ADULT_AGE:
        return Audience.ADULT.value
    middle = (youngest + (youngest + _USUAL_SPAN if oldest is None else oldest)) / 2
    band = Audience.YOUNG if middle <= 8 else Audience.MIDDLE if middle <= 12 else Audience.TEEN
    return band.value


def ages_of_grades(first: float | None, last: float | None) -> tuple[float | None, float | None]:
    """Of North American school years, in which kindergarten is 0."""
    return None if first is None else first + 5, None if last is None else last + 5


def audience_named(text: str) -> str:
    """From "teen", "Young Adult", "Ages 7-10" or "12+". Blank if it is none of these."""
    if found := _AGES.fullmatch(text[:60].lower()):
        first, last = int(found["first"]), found["last"] and int(found["last"])
        return audience_of_ages(*((None, first) if found["up_to"] else (first, last or None)))
    return _WORDS.get(fold(text).removesuffix("s"), "")


def audience_of_subjects(bisac: Iterable[str], codes: Iterable[str] = ()) -> str:
    """What children's and teenage subjects imply. `codes` are Thema's or BIC's.

    BISAC's juvenile subjects end at twelve. The other schemes' Y takes in teenagers too.
    """
    subjects, codes = [subject.upper() for subject in bisac], list(codes)
    ages = [_INTEREST_AGES.get(code[2:3]) for code in codes if code.startswith("5A")]
    if any(ages):
        return audience_of_ages(min(filter(None, ages)), None)
    if any(map(_FOR_TEENAGERS.match, subjects)):
        return Audience.TEEN.value
    if any(map(_FOR_THE_YOUNGEST.match, [*subjects, *codes])):
        return Audience.YOUNG.value
    if any(map(_FOR_CHILDREN.match, subjects)):
        return Audience.MIDDLE.value
    return ""
