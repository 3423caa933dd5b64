"""Words from text in any language. Frequency, not a stop list, weeds out the common ones."""

import re
import unicodedata
from functools import cache

from bookstore.core.scripts import UNSPACED_RUN, character_pairs

_ASCII_WORDS = re.compile("[a-z]{3,}")
STEM = 7  # Cutting long words joins most inflections, whatever the language.


@cache
def _word_pattern() -> re.Pattern[str]:
    # `\w` leaves out combining marks, and so would cut Indic words at every vowel.
    marks = "".join(c for c in map(chr, range(0x300, 0x2000)) if unicodedata.category(c)[0] == "M")
    return re.compile(f"[^\\W\\d_][\\w{marks}]{{2,}}")


def words(text: str) -> list[str]:
    return [word[:STEM] for word in whole_words(text)]


def whole_words(text: str) -> list[str]:
    if text.isascii():
        return _ASCII_WORDS.findall(text.lower())
    text = unicodedata.normalize("NFKC", text).casefold()
    spaced = _word_pattern().findall(UNSPACED_RUN.sub(" ", text))
    pairs = [pair for run in UNSPACED_RUN.findall(text) for pair in character_pairs(run)]
    return spaced + pairs
