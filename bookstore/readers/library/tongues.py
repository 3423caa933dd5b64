"""Enough of a guess at a title's language to tell that it may be a translation."""

import unicodedata
from collections import Counter

from bookstore.core.text import fold

ENGLISH = "english"
OTHER_LATIN = "latin"

_ENGLISH_ISBNS = ("9780", "9781", "9798")
_ENGLISH_WORDS = {"the", "of", "and", "to", "with", "for", "you", "your", "how", "from", "is"}
_OTHER_WORDS = {
    *("el", "la", "los", "las", "del", "de", "y", "una", "un", "en", "que"),
    *("le", "les", "du", "des", "et", "une", "il", "di", "della", "da", "dos", "uma", "os"),
    *("der", "das", "und", "ein", "eine", "von", "het", "een", "och", "og", "av"),
}


def script_of(text: str) -> str:
    """That of most of its letters."""
    if text.isascii():
        return "LATIN"
    scripts = Counter(unicodedata.name(char, "?").split()[0] for char in text if char.isalpha())
    return max(scripts, key=scripts.__getitem__, default="LATIN")


def tongue_of(title: str, *, language: str = "", isbn: str = "") -> str:
    """The name of its script or, for the Latin alphabet, whether or not it is English."""
    if (script := script_of(title)) != "LATIN":
        return script
    words = set(fold(title).split())
    if words & _ENGLISH_WORDS:
        return ENGLISH
    if words & _OTHER_WORDS:
        return OTHER_LATIN
    if language:
        return ENGLISH if language.startswith("en") else OTHER_LATIN
    if isbn:
        return ENGLISH if isbn.startswith(_ENGLISH_ISBNS) else OTHER_LATIN
    accented = any(char.isalpha() and not char.isascii() for char in title)
    return OTHER_LATIN if accented else ENGLISH
