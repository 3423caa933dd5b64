"""The authors in a cell."""

import re
from collections.abc import Iterable
from functools import partial

from bookstore.core.tables.lists import split_list
from bookstore.core.text import fold, name_key

_SUFFIX = re.compile(r"(?:Jr|Sr|II|III|IV|Ph\.? ?D|M\.D|Md|Inc|Ltd|LLC)\b\.?", re.IGNORECASE)
_ROLE = re.compile(
    r"\s*[(\[](?:(?:goodreads )?author|ed(?:itor)?s?|trans(?:lator)?|illus(?:trator)?|narrator"
    r"|adapter|foreword|introduction|contributor|photographer)\.?[)\]]|,? et al\.?$"
    r"|,? (?<=[,-] )(?:author|editor|translator|illustrator)\.?$",
    re.IGNORECASE,
)
_LIFE_DATES = re.compile(r",\s*\d{4}\s*-\s*(?:\d{4})?\.?$")
_CLOSING_STOP = re.compile(r"(?<=[a-z]{3})[.,]$")  # A library's "Joyce, James."
_INITIALS_LAST = re.compile(r"([^\s,.]{3,}) ((?:[A-Z](?:\. ?| )){1,3}[A-Z]\.?)")  # "TOLKIEN J R R"
_AND = re.compile(r",? (?:and|&|with) | / ")
_PARTICLES = {"da", "de", "del", "della", "der", "di", "du", "la", "le", "st", "van", "von"}
_NOBODY = {"", "n a", "na", "none", "not applicable na", "not applicable"}


def split_authors(cell: str, *, prefer_lists: bool = False) -> list[str]:
    """Names in reading order: "Le Guin, Ursula K.; King, Martin Luther, Jr." gives two.

    "Doyle, Arthur Conan" and "Homer, Robert Fagles" look alike: see `commas_make_lists`.
    """
    return split_list(cell, partial(_read_names, prefer_lists=prefer_lists))


def commas_make_lists(cells: Iterable[str]) -> bool:
    """Whether a column uses commas between people more often than after a surname."""
    balance = 0
    for cell in cells:
        if cell.count(",") == 1 and ";" not in cell:
            before, after = (_words(part) for part in cell.split(","))
            if len(before) > 1 and len(after) > 1:
                balance += 1
            elif len(before) == len(after) == 1:
                balance -= 1
    return balance > 0


def surname_key(name: str) -> str:
    """The part of a name that most spellings of it share."""
    words = [word for word in name.replace(",", " ").split() if not _SUFFIX.fullmatch(word)]
    return (fold(" ".join(words)).split() or [name])[-1]


def same_person(one: str, other: str) -> bool:
    """Whether two names on books of one title agree: "Iain Banks" and "Iain M. Banks" do."""
    return any(
        _agree(a, b) for a, b in [(one, other), (_turned(one), other), (one, _turned(other))]
    )


def _turned(name: str) -> str:
    """Tills write "PRATCHETT TERRY" and "Bronte C"."""
    first, _, rest = name.partition(" ")
    surname_first = rest and (name.isupper() or len(name.rstrip(".").rpartition(" ")[2]) == 1)
    return f"{rest} {first}" if surname_first else name


def _agree(one: str, other: str) -> bool:
    if name_key(one) == name_key(other):
        return True
    if surname_key(one) != surname_key(other):
        return False
    shorter, longer = sorted((fold(name).partition(" ")[0] for name in (one, other)), key=len)
    return longer.startswith(shorter) or surname_key(one) in (fold(one), fold(other))


def _read_names(text: str, alone: bool, *, prefer_lists: bool) -> list[str]:
    text = _LIFE_DATES.sub("", _ROLE.sub("", text))
    if fold(text) in _NOBODY:
        return []
    if "," in text:
        text = _CLOSING_STOP.sub("", text)
    elif found := _INITIALS_LAST.fullmatch(text):
        text = f"{found[1]}, {found[2]}"
    sides = _AND.split(text) if alone else [text]
    # "Better Homes and Gardens" and "Dolce & Gabbana" are not two people.
    if not all(" " in side for side in sides):
        sides = [text]
    return [name for side in sides for name in _read_commas(side, prefer_lists)]


def _read_commas(text: str, prefer_lists: bool) -> list[str]:
    parts: list[str] = []
    suffixes: list[str] = []
    for part in filter(None, map(str.strip, text.split(","))):
        word, _, rest = part.partition(" ")
        if parts and _SUFFIX.fullmatch(part):
            suffixes[-1] += f" {part}"
        elif parts and rest and _SUFFIX.fullmatch(word):  # "Kurt, Jr. Vonnegut"
            parts[-1] += f" {rest}"
            suffixes[-1] += f" {word}"
        else:
            parts.append(part)
            suffixes.append("")
    pairs = range(0, len(parts) - 1, 2)
    if len(parts) % 2 or not all(
        _is_inverted(parts[at], parts[at + 1], prefer_lists) for at in pairs
    ):
        return [part + suffix for part, suffix in zip(parts, suffixes, strict=True)]
    return [_uninvert(parts[at], parts[at + 1]) + suffixes[at] + suffixes[at + 1] for at in pairs]


def _is_inverted(before: str, after: str, prefer_lists: bool) -> bool:
    """Whether these are a surname and given names, rather than two people."""
    surname = [word for word in _words(before) if fold(word) not in _PARTICLES]
    given = _words(after)
    if not given or not surname:
        return bool(given)
    if re.fullmatch(r"(?:\w\.)*\w\.?", given[-1]):  # No full name ends in an initial.
        return True
    if prefer_lists:
        return len(surname) == len(given) == 1
    # "García Márquez, Gabriel" is one person, but "Jeffrey D. Sachs, Bono" is two.
    return len(surname) == 1 or (len(given) == 1 and len(surname) == 2 and "." not in before)


def _uninvert(surname: str, given: str) -> str:
    trailing = [word for word in given.split() if _SUFFIX.fullmatch(word)]
    return " ".join([*_words(given), surname, *trailing])


def _words(name: str) -> list[str]:
    return [word for word in name.split() if not _SUFFIX.fullmatch(word)]
