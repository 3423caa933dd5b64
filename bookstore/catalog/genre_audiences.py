"""What the names of a book's genres say about whom it is for, and whether it is erotica."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from bookstore.catalog.audiences import Audience, AudienceSource, audience_named, may_replace
from bookstore.core.text import fold

LONGEST_PICTURE_BOOK = 64  # Pages.
# What a name can say besides a band.
CHILDREN, CHILDREN_OR_TEENAGERS = "children", "children or teenagers"

_CHILD = r"(?:childrens?|kids?|juvenile|junior)"
_TEEN = r"(?:young adults?|ya|teens?|teenage(?:rs?)?)"
_KIND = r"(?: (?:books?|fiction|non ?fiction|literature|stories))*"
# Each must match a whole part of a folded name. The first that does decides.
_NAMES = [
    (meaning, re.compile(pattern))
    for meaning, pattern in [
        (
            CHILDREN_OR_TEENAGERS,
            rf"{_CHILD}(?: and)? {_TEEN}{_KIND}|jeunesse|kinder (?:und )?jugend\w+"
            r"|infantil (?:y )?juvenil",
        ),
        (
            Audience.YOUNG.value,
            rf"(?:{_CHILD} )?(?:(?:picture|board) ?books?|(?:early|easy|first|beginning) readers?)"
            r"|(?:baby (?:and )?)?toddlers?|pre ?school|bilderb[uü]ch(?:er)?|絵本",
        ),
        (Audience.MIDDLE.value, rf"(?:{_CHILD} )?(?:middle grade|chapter books?).*|tweens?"),
        (
            Audience.TEEN.value,
            rf"{_TEEN}(?: (?!pregnan|parent|mother).+)?|.+ for {_TEEN}"
            r"|jugendb[uü]ch(?:er)?|(?:literatura )?juvenil",
        ),
        (
            CHILDREN,
            rf"{_CHILD}{_KIND}|(?:childrens|kids) .+|.+ for (?:children|kids)"
            r"|kinderb[uü]ch(?:er)?|kinderboek(?:en)?|(?:literatura )?infantil|児童(?:書|文学)",
        ),
        (Audience.ADULT.value, rf"(?:new )?adults?{_KIND}"),
    ]
]
# "Parenting / Teenagers" is about them, and not for them.
_ABOUT_THEM = re.compile(
    r"\b(?:health|parenting|family and relationships|family relationships|education|psychology"
    r"|rights|ministry|criticism|studies)\b"
)
_AGES = re.compile(r"(?i)ages? \d[\d\s+–-]*(?:to \d+)?|\b1?\d ?[–-] ?1?\d(?: years)?$")
_PARTS = re.compile(r"[/>:|()]|--| - ")
_EROTICA = re.compile(r"(?i)\b(?:[eé]r[oó]ti[ckq]\w*|bdsm|smut)\b|官能")


class Readership(NamedTuple):
    """The columns of Book that say whom it is for."""

    audience: str
    audience_source: str
    erotica: bool
    erotica_source: str


def by_genres(
    stored: Readership, genres: Sequence[str], labels: Iterable[str], pages: int | None
) -> Readership:
    """What to store for a book with these genres, and its title, keywords and tags as `labels`."""
    audience, audience_source, erotica, erotica_source = stored
    source = AudienceSource.GENRES.value
    if may_replace(audience_source, source) and (audience_source or not audience):
        if implied := audience_of_genres(genres, pages):
            audience, audience_source = implied, source
        elif audience_source == source:
            audience, audience_source = "", ""
    if may_replace(erotica_source, source):
        if _EROTICA.search(" ".join([*genres, *labels])):
            erotica, erotica_source = True, source
        elif erotica_source == source:
            erotica, erotica_source = False, ""
    return Readership(audience, audience_source, erotica, erotica_source)


def audience_of_genres(names: Sequence[str], pages: int | None = None) -> str:
    """The first genre that names a readership decides, but an adult one outweighs all others."""
    said = [meaning for name in names if (meaning := meaning_of_genre(name))]
    if Audience.ADULT in said:
        return Audience.ADULT.value
    said = [meaning for meaning in said if meaning != CHILDREN_OR_TEENAGERS]
    if said[:1] == [Audience.TEEN] and CHILDREN in said:
        return ""  # Matilda is filed so, and so is Twilight. Only the book itself can tell.
    if not said or said[0] != CHILDREN:
        return said[0] if said else ""
    is_short = pages is not None and pages <= LONGEST_PICTURE_BOOK
    by_length = Audience.YOUNG.value if is_short else Audience.MIDDLE.value
    return next((band for band in said if band in (Audience.YOUNG, Audience.MIDDLE)), by_length)


@lru_cache(maxsize=4096)
def meaning_of_genre(name: str) -> str:
    """In a path such as "Children's > Teenage fiction", the last part that says anything."""
    if _EROTICA.search(name):
        return Audience.ADULT.value
    if (ages := _AGES.search(name)) and (band := audience_named(ages[0].strip())):
        return band
    parts = [fold(part) for part in reversed(_PARTS.split(name))]
    if _ABOUT_THEM.search(parts[-1]):
        return ""
    meanings = (next((says for says, form in _NAMES if form.fullmatch(part)), "") for part in parts)
    return next(filter(None, meanings), "")
