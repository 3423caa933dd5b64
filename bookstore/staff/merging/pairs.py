"""Pairs that may be one thing, and ways to find them without comparing everything to everything."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple, TypeVar

from rapidfuzz import fuzz, process

Row = TypeVar("Row")

NEIGHBOURS = 200


class Likeness(IntEnum):
    """Surest first."""

    SAME = 0
    RESPELT = 1
    ONE_SAYS_LESS = 2


class Pair(NamedTuple):
    likeness: Likeness
    lower_id: int
    higher_id: int
    why: str


def pair(one: int, other: int, likeness: Likeness, why: str) -> Pair:
    return Pair(likeness, min(one, other), max(one, other), why)


def grouped(rows: Iterable[Row], key: Callable[[Row], Hashable]) -> list[list[Row]]:
    """The groups of two or more that share a key."""
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return [group for group in groups.values() if len(group) > 1]


def neighbours(group: Sequence[Row]) -> Iterator[tuple[Row, Row]]:
    """Every pair, unless the group is huge."""
    for place, one in enumerate(group, start=1):
        for other in group[place : place + NEIGHBOURS]:
            yield one, other


def spelt_alike(
    rows: Iterable[Row], text: Callable[[Row], str], *, percent: int
) -> Iterator[tuple[Row, Row]]:
    """Pairs whose texts nearly agree, among those that are close in alphabetical order."""
    ordered = sorted(rows, key=text)
    texts = [text(row) for row in ordered]
    for place, one in enumerate(ordered, start=1):
        following = texts[place : place + NEIGHBOURS]
        for _, score, offset in process.extract(
            texts[place - 1], following, scorer=fuzz.ratio, score_cutoff=percent
        ):
            if score < 100:
                yield one, ordered[place + offset]
