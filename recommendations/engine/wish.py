"""What a reader asks for in words, and the terms by which words are matched."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import NamedTuple

import numpy as np
import Stemmer

from .tables import Array

# Each mood, and the words by which blurbs and readers say it. The first two stand for it.
MOODS = {
    mood: (mood, *words.split())
    for mood, words in {
        "funny": "hilarious witty humour humor comedy hilarity uproarious zany",
        "gripping": "suspenseful riveting thriller thrilling unputdownable taut",
        "gentle": "charming comforting cosy cozy heartwarming delightful quiet",
        "dark": "disturbing chilling bleak macabre sinister harrowing gothic",
        "uplifting": "heartwarming hopeful joyous affirming",
    }.items()
}
# Their stems are other words: a town in the grip of fear is not called gripping.
_KEPT_WHOLE = frozenset(["gripping", "charming", "comforting", "hopeful", "gentle", "chilling"])
# What a wish is made of besides its subject. In other languages, rarity alone weighs a word.
FILLER = frozenset(
    """about after all also and any anything are been before being between bit book books but
    can could didn does doesn don each else enjoy enjoyed enjoys find for from get give good
    great had has have her here him his how into isn its just kind let like liked likes looking
    loves maybe might more most much need not novel novels one only other our out over own
    people perhaps please quite rather read reader reading reads really recommend same see set
    she should show similar some someone something sort still stories story such suggest than
    that the their them then there these they thing things this those through too very want
    wants was were what when where which while who whose why will with won would you your""".split()  # noqa: SIM905
)
_ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")


class Sought(NamedTuple):
    """One thing that is asked for. A book may answer it in any of these ways."""

    words: tuple[str, ...] = ()
    genre_ids: tuple[int, ...] = ()
    author_ids: tuple[int, ...] = ()


@dataclass(frozen=True)
class Wish:
    text: str = ""  # For the text model.
    sought: tuple[Sought, ...] = ()
    unwanted: tuple[Sought, ...] = ()
    like: tuple[int, ...] = ()  # Book ids.
    ruled_out: tuple[int, ...] = ()  # Book ids: a guide to a series is not like it.
    by: tuple[int, ...] = ()  # Author ids. No one else's books will do.
    age: int | None = None  # Of the person whom it is for, as the filters have it.
    likely_age: int | None = None  # Failing that. It orders the books, and rules none out.


NO_WISH = Wish()


def stems(words: Sequence[str], language: str = "en") -> list[str]:
    try:
        stemmer = Stemmer.Stemmer(language, 0)  # Threads cannot share one.
    except KeyError:
        return list(words)
    return [word if word in _KEPT_WHOLE else stemmer.stemWord(word) for word in words]


def _without_accents(word: str) -> str:
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", word)))


def term_keys(words: Sequence[str], language: str) -> Array:
    """A number for each word, which it shares with its inflections, with or without accents."""
    bare = [word if word.isascii() else _without_accents(word) for word in words]
    digests = b"".join(
        blake2b(stem.encode(), digest_size=8).digest() for stem in stems(bare, language)
    )
    return np.frombuffer(digests, "<i8")
