"""Finding the books, authors, series and genres that look like one, without comparing them all."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from rapidfuzz import fuzz, process

from bookstore.catalog.matching import SIMILAR, Grade, Verdict, compare, compare_names
from bookstore.catalog.models import Author, Book, Genre, Series
from bookstore.catalog.people import is_placeholder, name_parts, surname_key
from bookstore.catalog.series import load_runs, series_key
from bookstore.catalog.works import Work, load_works
from bookstore.core.text import fold

Row = TypeVar("Row")

NEIGHBOURS = 200
MOST_SUBTITLES = 2  # With more than this, what comes before the colon is the name of a series.
_EMPTY_GENRE_WORDS = {"and", "book", "books", "general", "the"}
_SAME_WORDS = Verdict(Grade.SAME, True, "The same words")
_RESPELT = Verdict(Grade.DOUBTFUL, True, "The names differ by a letter or two")
_FULLER = Verdict(Grade.DOUBTFUL, False, "One name is fuller")


class Pair(NamedTuple):
    one: int
    other: int
    verdict: Verdict


def book_pairs() -> Iterator[Pair]:
    """The matcher judges them, so what an import kept apart out of doubt is offered here."""
    works = list(load_works(Book.objects.values_list("pk", flat=True)).values())
    for one, other in _worth_comparing(works):
        verdict = max(compare(one, other), compare(other, one))
        if verdict.grade != Grade.DIFFERENT:
            yield Pair(one.pk, other.pk, verdict)


def _worth_comparing(works: list[Work]) -> Iterator[tuple[Work, Work]]:
    for group in _grouped(works, lambda work: work.whole):
        yield from _neighbours(sorted(group, key=lambda work: (work.volumes or (0,))[0]))
    credited = [work for work in works if work.authors]
    for group in _grouped(credited, lambda work: surname_key(work.authors[0])):
        yield from _spelt_alike(group, lambda work: work.whole, percent=SIMILAR)
        for namesakes in _grouped(group, lambda work: work.main):
            if sum(bool(work.subtitle) for work in namesakes) <= MOST_SUBTITLES:
                yield from _neighbours(namesakes)
        # Two titles for one volume of a series, as a book often has in two countries.
        numbered = [work for work in group if work.series and work.volumes]
        for rivals in _grouped(numbered, lambda w: (series_key(w.title.series), w.volumes)):
            yield from _neighbours(rivals)
        plain = {work.whole: work for work in group}
        yield from ((work, plain[work.subtitle]) for work in group if work.subtitle in plain)


class _Name(NamedTuple):
    pk: int
    key: str
    name: str


def author_pairs() -> Iterator[Pair]:
    names = [name for name in _names(Author) if not is_placeholder(name.name)]
    parts = {name: name_parts(name.name) for name in names}
    in_any_order = _grouped(names, lambda n: tuple(sorted([*parts[n].given, parts[n].surname])))
    found = [*_paired(_grouped(names, lambda name: name.key) + in_any_order), *_respelt(names, 94)]
    for group in _grouped(names, lambda name: (parts[name].surname, name.key[0])):
        found += [
            (one, other, _FULLER)
            for one, other in _neighbours(group)
            if _abbreviates(parts[one].given, parts[other].given)
        ]
    for one, other, verdict in found:
        if compare_names(one.name, other.name).grade != Grade.DIFFERENT:  # As Jr. and Sr. are.
            yield Pair(one.pk, other.pk, verdict)


def series_pairs() -> Iterator[Pair]:
    runs = load_runs(Series, Series.objects.values_list("pk", flat=True))
    credits = [(author, run) for run in runs for author in run.authors]
    for group in _grouped(credits, lambda credit: credit[0]):
        for (_, one), (_, other) in _neighbours(group):
            if series_key(one.name) == series_key(other.name):
                yield Pair(one.pk, other.pk, _SAME_WORDS)
            elif one.may_be(other):
                yield Pair(one.pk, other.pk, _FULLER)


def genre_pairs() -> Iterator[Pair]:
    names = _names(Genre)
    for one, other, verdict in [*_paired(_grouped(names, _stems)), *_respelt(names, 90)]:
        yield Pair(one.pk, other.pk, verdict)


def _names(model: type[Author | Genre]) -> list[_Name]:
    return [_Name(*row) for row in model.objects.exclude(key="").values_list("pk", "key", "name")]


def _paired(groups: list[list[_Name]]) -> list[tuple[_Name, _Name, Verdict]]:
    return [(*pair, _SAME_WORDS) for group in groups for pair in _neighbours(group)]


def _respelt(names: list[_Name], percent: int) -> list[tuple[_Name, _Name, Verdict]]:
    return [(*pair, _RESPELT) for pair in _spelt_alike(names, lambda n: n.key, percent=percent)]


def _abbreviates(given: Sequence[str], other: Sequence[str]) -> bool:
    """A lone initial says too little: "J. Smith" is not offered for every John and Jane."""
    shared = list(zip(given, other, strict=False))
    agree = all(a.startswith(b) or b.startswith(a) for a, b in shared)
    return agree and sum(min(len(a), len(b)) for a, b in shared) > 1


def _stems(name: _Name) -> frozenset[str]:
    words = set(fold(name.name).split() or [name.key])
    words = words - _EMPTY_GENRE_WORDS or words
    return frozenset(word.removesuffix("s").removesuffix("ie").removesuffix("y") for word in words)


def _grouped(rows: Iterable[Row], key: Callable[[Row], Hashable]) -> list[list[Row]]:
    """The groups of two or more that share a key."""
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return [group for group in groups.values() if len(group) > 1]


def _neighbours(group: Sequence[Row]) -> Iterator[tuple[Row, Row]]:
    """Every pair, unless the group is huge."""
    for place, one in enumerate(group, start=1):
        for other in group[place : place + NEIGHBOURS]:
            yield one, other


def _spelt_alike(
    rows: Iterable[Row], text: Callable[[Row], str], *, percent: int
) -> Iterator[tuple[Row, Row]]:
    """Pairs whose texts nearly agree, among those that are close in alphabetical order."""
    ordered = sorted(rows, key=text)
    texts = [text(row) for row in ordered]
    for place, one in enumerate(ordered, start=1):
        later = texts[place : place + NEIGHBOURS]
        for _, score, offset in process.extract(
            texts[place - 1], later, scorer=fuzz.ratio, score_cutoff=percent
        ):
            if score < 100:
                yield one, ordered[place + offset]
