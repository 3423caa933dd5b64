"""A format's values, written as the cells of a catalogue file."""

import re
from collections.abc import Iterable

from bookstore.catalog.importing.bisac import GENRE_NAMES
from bookstore.catalog.importing.records import LONGEST
from bookstore.core.text import name_key

NOT_A_BOOK = "not a book"
_GENRES = {name_key(name): name for name in GENRE_NAMES}
_EMPTY_SUBTITLE = re.compile(r"an? (?:novel|memoir|thriller)|roman", re.IGNORECASE)


def listed(values: Iterable[str]) -> str:
    """Each in quotes, so that none is split again at its commas."""
    return "; ".join('"{}"'.format(text.replace('"', '""')) for text in values if text)


def credit(name: str, role: str, *, is_person: bool = True) -> str:
    text = f"{name} ({role})" if role else name
    return text.replace(";", ",") if is_person else listed([text])


def surname_last(heading: str) -> str:
    """Of a name that is known to be one person's. In a cell, "Lee Ray, Ann May" could be two."""
    surname, *given = heading.split(", ")
    return f"{given[0]} {surname}" if len(given) == 1 and given[0][:1].isalpha() else heading


def genres_among(labels: Iterable[str]) -> list[str]:
    """Free labels make no new genres, but some name one of the usual ones."""
    return [genre for label in labels if (genre := _GENRES.get(name_key(label)))]


def worthwhile_subtitle(title: str, subtitle: str) -> str:
    """Not "A Novel", which other lists leave out, nor one that would make the title too long."""
    fits = len(title) + len(subtitle) + len(": ") <= LONGEST["title"]
    return subtitle if fits and not _EMPTY_SUBTITLE.fullmatch(subtitle) else ""
