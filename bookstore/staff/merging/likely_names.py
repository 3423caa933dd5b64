"""Authors and genres that look like one."""

from collections.abc import Iterator
from typing import NamedTuple

from bookstore.catalog.models import Author, Genre
from bookstore.catalog.people import surname_key
from bookstore.core.text import fold
from bookstore.staff.merging.pairs import Likeness, Pair, grouped, neighbours, pair, spelt_alike

_EMPTY_GENRE_WORDS = {"and", "book", "books", "general", "the"}


class _Name(NamedTuple):
    pk: int
    key: str
    name: str
    words: list[str]


def author_pairs() -> Iterator[Pair]:
    names = _names(Author)
    yield from _same(grouped(names, lambda name: name.key))
    yield from _same(grouped(names, lambda name: tuple(sorted(name.words))))
    yield from _respelt(names, percent=94)
    for group in grouped(names, lambda name: (surname_key(name.name), name.key[0])):
        for one, other in neighbours(group):
            if _one_abbreviates_the_other(one.words[:-1], other.words[:-1]):
                yield pair(one.pk, other.pk, Likeness.ONE_SAYS_LESS, "One name is fuller")


def genre_pairs() -> Iterator[Pair]:
    names = _names(Genre)
    yield from _same(grouped(names, _stems))
    yield from _respelt(names, percent=90)


def _names(model: type[Author | Genre]) -> list[_Name]:
    rows = model.objects.values_list("pk", "key", "name")
    return [_Name(pk, key, name, fold(name).split() or [key]) for pk, key, name in rows if key]


def _same(groups: list[list[_Name]]) -> Iterator[Pair]:
    for group in groups:
        for one, other in neighbours(group):
            yield pair(one.pk, other.pk, Likeness.SAME, "The same words")


def _respelt(names: list[_Name], *, percent: int) -> Iterator[Pair]:
    for one, other in spelt_alike(names, lambda name: name.key, percent=percent):
        yield pair(one.pk, other.pk, Likeness.RESPELT, "The names differ by a letter or two")


def _one_abbreviates_the_other(given: list[str], other: list[str]) -> bool:
    """A lone initial says too little: "J. Smith" is not offered for every John and Jane."""
    shared = list(zip(given, other, strict=False))
    agree = all(a.startswith(b) or b.startswith(a) for a, b in shared)
    return agree and sum(min(len(a), len(b)) for a, b in shared) > 1


def _stems(name: _Name) -> frozenset[str]:
    words = set(name.words) - _EMPTY_GENRE_WORDS or set(name.words)
    return frozenset(word.removesuffix("s").removesuffix("ie").removesuffix("y") for word in words)
