"""When two names mean one series. Different authors' series can share a name."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

from django.db.models import Model

from bookstore.catalog.people import PLACEHOLDERS
from bookstore.catalog.title_notes import companion_words
from bookstore.catalog.titles import title_words
from bookstore.core.bulk import rows_among
from bookstore.core.text import accents_clash, signs_in

_ARTICLE = r"(?:the|an?|der|die|das|les?|la|l|el|los|las|il|het|de)"
_SERIES = r"(?:series|serie|reihe|serien|seria|серия|цикл)"
_AROUND_A_NAME = re.compile(
    rf"^(?:{_ARTICLE} )?(?:{_SERIES} (?!of ))?(?=.)"
    rf"|(?<=.)(?: {_SERIES}| ?(?:シリーズ|系列|시리즈))$"
)
_LAST_ARTICLE = re.compile(r"(?<=.), (?:The|Der|Die|Das|Les?|La|El|Los|Las|Il|Het|De)$", re.I)
# "Tides Trilogy" is "Tides", unless an author has written both.
_KINDS = (
    r"(?:trilogy|trilogie|trilogia|duology|quartet|quintet|saga|cycle|ciclo|zyklus|chronicles"
    r"|sequence|novels?|mysteries|mystery|books|adventures|thrillers?)"
)
_AROUND_A_SHORT_NAME = re.compile(rf"^{_KINDS} (?:(?:of|de|del|des|di) )?(?:the )?(?=.)| {_KINDS}$")
_GOES_ON = re.compile(r"(?:to|of|and|in|at|de|du|des|del|der|von|und|et|y) ")
_SPIN_OFF = re.compile(r"\b(?:novellas?|prequels?|crossover|universe|world|stories|omnibus)\b")


@lru_cache(maxsize=4096)
def series_key(name: str) -> str:
    """What "Tides", "The Tides" and "Tides Series" share."""
    return (_words(name).replace(" ", "") + signs_in(name))[:255]


def names_overlap(one: str, other: str) -> bool:
    """Whether one may be short for the other, as "Wallander" may for "Kurt Wallander"."""
    if signs_in(one) != signs_in(other) or accents_clash(one, other):
        return False
    shorter, longer = sorted((_short(one), _short(other)), key=len)
    within = f" {shorter} " in f" {longer} " or shorter.replace(" ", "") == longer.replace(" ", "")
    return within and _spin_off_words(one) == _spin_off_words(other)


def names_agree(one: str, other: str) -> bool:
    """Whether one only adds a word such as "Trilogy", or goes on as "…to the Galaxy" does."""
    if series_key(one) == series_key(other):
        return not accents_clash(one, other)
    if ":" in one + other or not names_overlap(one, other):
        return False
    shorter, longer = sorted((_short(one), _short(other)), key=len)
    goes_on = longer.startswith(shorter) and _GOES_ON.match(longer, len(shorter) + 1)
    return shorter == longer or bool(goes_on and " " in shorter)


@dataclass(eq=False)
class Run:
    """The books that are known under one name of a series."""

    name: str
    pk: int = 0  # Of a stored series.
    authors: set[str] = field(default_factory=set)  # As keys.
    titles: dict[float, set[str]] = field(default_factory=lambda: defaultdict(set))  # By volume.

    def add(self, title_key: str, volume: float | None, last_volume: float | None) -> None:
        if volume is not None and last_volume is None:
            self.titles[volume].add(title_key)

    def absorb(self, other: "Run") -> None:
        self.authors |= other.authors
        for volume, keys in other.titles.items():
            self.titles[volume] |= keys

    def clashes_with(self, other: "Run") -> bool:
        """Whether they have different books as one volume."""
        shared = self.titles.keys() & other.titles.keys()
        return any(not self.titles[volume] & other.titles[volume] for volume in shared)

    def is_surely(self, other: "Run") -> bool:
        """For runs that share an author. Any other overlap of names is for staff to judge."""
        is_one_name = series_key(self.name) == series_key(other.name)
        return names_agree(self.name, other.name) and (is_one_name or not self.clashes_with(other))

    def may_be(self, other: "Run") -> bool:
        """For runs that share an author."""
        return names_overlap(self.name, other.name) and not self.clashes_with(other)


def load_runs(series: type[Model], pks: Iterable[int]) -> list[Run]:
    """Oldest first. `series` is the model, since a migration has its own."""
    runs = {pk: Run(name, pk) for pk, name in sorted(rows_among(series, ["id", "name"], "id", pks))}
    columns = ["title_key", "volume", "last_volume", "credits__author__key"]
    for pk, *place, author in rows_among(
        series, ["id", *(f"books__{c}" for c in columns)], "id", runs
    ):
        runs[pk].add(*place)
        if author and author not in PLACEHOLDERS:
            runs[pk].authors.add(author)
    return list(runs.values())


def _spin_off_words(name: str) -> set[str]:
    return companion_words(_words(name)) | set(_SPIN_OFF.findall(_words(name)))


@lru_cache(maxsize=4096)
def _words(name: str) -> str:
    return _AROUND_A_NAME.sub("", title_words(_LAST_ARTICLE.sub("", name), article=True))


@lru_cache(maxsize=4096)
def _short(name: str) -> str:
    return _AROUND_A_SHORT_NAME.sub("", _words(name))
