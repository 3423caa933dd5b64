"""What a title says about its series, and when two titles are the same."""

import re
from functools import lru_cache
from typing import NamedTuple

from bookstore.core.text import fold

_WORDS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv".split()  # noqa: SIM905
_NUMBERS = {word: n for words in (_WORDS, _ROMAN) for n, word in enumerate(words, start=1)}
_SPELT = "|".join(_NUMBERS)
_DIGITS = r"\d{1,4}(?:\.\d{1,2})?"
_VOLUME_WORD = r"books?|bk|volumes?|vols?|number|no|band|bd|tome"

_LAST_BRACKET = re.compile(r"\(((?:[^()]|\([^()]*\))*)\)$|\[([^\[\]]*)\]$")
_SERIES = re.compile(
    rf"(?P<name>[^;#]*?[^\s,;:#-])[\s,:-]*(?:(?:\b(?:{_VOLUME_WORD})\.?\s*)?#|\b(?:{_VOLUME_WORD})\b\.?)"
    rf"\s*(?P<first>{_DIGITS}|{_SPELT})(?:\s*[-–]\s*#?(?P<last>{_DIGITS}))?\b",
    re.IGNORECASE,
)
# Comics and manga name their series in the title itself: "Preacher, Volume 3: Proud Americans".
_OWN_VOLUME = re.compile(
    r"(?P<name>[^()]+?), vol(?:ume|\.)? ?(?P<number>\d{1,3})(?::.*)?", re.IGNORECASE
)
_PART = re.compile(r",? *(part \w+)", re.IGNORECASE)
_BARE_VOLUME = re.compile(
    rf"\b(?:{_VOLUME_WORD}|part|pt|level|year|grade) (\d+(?: \d+)*|{_SPELT})\b"
    rf"|^({_SPELT})$|\b(\d{{1,2}})\b"
)
# Publishers number their lines too, but nobody reads those in order.
_PUBLISHERS_LINE = re.compile(r"book club|classics|harlequin|silhouette|mills (?:&|and) boon", re.I)
_TRAILING_ARTICLE = re.compile(r"^([^:(]+), (The|An?)(?=$|\s*[:(])", re.IGNORECASE)
_SPELT_VOLUME = re.compile(rf"\b(?:volume|vol) (\d+|{_SPELT})\b")


class Title(NamedTuple):
    title: str
    series: str = ""
    volume: float | None = None
    last_volume: float | None = None  # Only a box set has one.


@lru_cache(maxsize=4096)
def split_title(text: str) -> Title:
    """ "Mort (Discworld, #4; Death, #1)" is Mort, fourth of Discworld. Other brackets stay."""
    title = _TRAILING_ARTICLE.sub(r"\2 \1", " ".join(text[:1000].split()))
    before, inside = _last_bracket(title)
    series = _SERIES.match(inside)
    if not series and (own := _OWN_VOLUME.fullmatch(before)):
        return Title(title, own["name"], float(own["number"]))
    if not series or _PUBLISHERS_LINE.search(series["name"]):
        return Title(title)
    first = _number(series["first"])
    if re.fullmatch(_VOLUME_WORD, fold(series["name"])) or (first >= 200 and "#" not in inside):
        return Title(title)
    if part := _PART.match(inside, series.end()):  # Half of one volume.
        before = f"{before}, {part[1]}"
    last = _number(series["last"] or "0")
    return Title(before, series["name"], first, last if last > first else None)


@lru_cache(maxsize=4096)
def title_key(text: str) -> str:
    """What editions' titles share. It ignores an imprint or series in brackets, but no subtitle.

    A volume number counts, unless it is the place in a named series: see `same_volume`.
    """
    title = split_title(text).title
    volumes: list[str] = []
    while (bracket := _last_bracket(title))[1]:
        title, inside = bracket
        if not _PUBLISHERS_LINE.search(inside) and (found := _BARE_VOLUME.search(fold(inside))):
            number = found[1] or found[2] or found[3]
            volumes.insert(0, f"vol {_NUMBERS.get(number, number)}")
    # Folding drops the signs that tell C from C++ and C#.
    spelt_out = re.sub(r"(?<=\w)#", " sharp ", title).replace("+", " plus ").replace("&", " and ")
    words = _SPELT_VOLUME.sub(lambda m: f"vol {_NUMBERS.get(m[1], m[1])}", fold(spelt_out))
    return " ".join([words.removeprefix("the ") or title, *volumes])[:255]


def same_volume(one: Title, other: Title) -> bool:
    """Whether two titles with one key are the same book, as far as their volumes tell."""
    if (one.volume, one.last_volume) == (other.volume, other.last_volume):
        return True
    if one.volume is not None and other.volume is not None:
        return False
    numbered = other if one.volume is None else one
    # "Mort" is Discworld's fourth book with or without saying so, but "Saga" is not Saga's fourth.
    has_own_name = numbered.series and title_key(numbered.title) not in title_key(numbered.series)
    return numbered.last_volume is None and bool(has_own_name or numbered.volume == 1)


def _last_bracket(title: str) -> tuple[str, str]:
    """The title before its closing bracket, and what is in that."""
    found = _LAST_BRACKET.search(title) if title.endswith((")", "]")) else None
    if not found or not found.start():
        return title, ""
    return title[: found.start()].rstrip(), (found[1] or found[2] or "").strip()


def _number(text: str) -> float:
    # Ignoring case also matches the Turkish "İV" and "ıı", which `lower` leaves unknown.
    return float(_NUMBERS.get(fold(text), text))
