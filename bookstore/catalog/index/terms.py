"""The terms under which folded text is indexed, and those by which a query looks for it."""

import re

# Thai, Lao, Burmese, Khmer, kana, Chinese characters and Hangul, where spaces do not mark words.
_UNSPACED = (
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
    "\U00020000-\U0003ffff]"
)
_UNSPACED_RUN = re.compile(f"{_UNSPACED}+")
_SPACE_IN_RUN = re.compile(f"(?<={_UNSPACED}) (?={_UNSPACED})")
_INITIALS = re.compile(r"\b[a-z](?: [a-z]\b)+")
_ARABIC_ARTICLE = "ال"
# Letters that people type for one another: katakana and hiragana, and Arabic and Persian endings.
_ALIKE = {code: code - 0x60 for code in range(0x30A1, 0x30F7)} | str.maketrans("ةىیک", "هييك")


def query_terms(folded: str) -> list[str]:
    """Words, and overlapping pairs of characters where a script has no spaces."""
    if folded.isascii():
        return folded.split()
    return _UNSPACED_RUN.sub(_pairs, folded.translate(_ALIKE)).split()


def index_terms(folded: str) -> tuple[list[str], list[str]]:
    """The text's own terms in order, and other terms that should find it too."""
    others = [initials.replace(" ", "") for initials in _INITIALS.findall(folded)]
    if folded.isascii():
        return folded.split(), others
    folded = _SPACE_IN_RUN.sub("", folded.translate(_ALIKE))
    terms = query_terms(folded)
    # A single character is looked up as the start of a pair, and the last one starts none.
    others += [run[-1] for run in _UNSPACED_RUN.findall(folded)]
    others += [term[2:] for term in terms if term.startswith(_ARABIC_ARTICLE) and len(term) > 3]
    return terms, others


def _pairs(match: re.Match[str]) -> str:
    run = match[0]
    return f" {' '.join(run[start : start + 2] for start in range(max(len(run) - 1, 1)))} "
