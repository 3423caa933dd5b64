"""Words from text in any language. Frequency, not a stop list, weeds out the common ones."""

import re
import unicodedata
from functools import cache

# Thai, Lao, Myanmar, Khmer, kana and Han put no spaces between words, and Hangul glues
# particles to them: overlapping pairs of characters stand in for words.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30ff\u3400-\u9fff\uac00-\ud7af"
_PAIRS = re.compile(f"(?=([{_UNSPACED}]{{2}}))")
_UNSPACED_RUNS = re.compile(f"[{_UNSPACED}]+")
_ASCII_WORDS = re.compile("[a-z]{3,}")
STEM = 7  # Cutting long words joins most inflections, whatever the language.


@cache
def _word_pattern() -> re.Pattern[str]:
    # `\w` leaves out combining marks, and so would cut Indic words at every vowel.
    marks = "".join(c for c in map(chr, range(0x300, 0x2000)) if unicodedata.category(c)[0] == "M")
    return re.compile(f"[^\\W\\d_][\\w{marks}]{{2,}}")


def words(text: str) -> list[str]:
    if text.isascii():
        return [word[:STEM] for word in _ASCII_WORDS.findall(text.lower())]
    text = unicodedata.normalize("NFKC", text).casefold()
    spaced = _word_pattern().findall(_UNSPACED_RUNS.sub(" ", text))
    return [word[:STEM] for word in spaced] + _PAIRS.findall(text)
