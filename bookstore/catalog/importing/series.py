"""Which stored series each book of an import joins."""

from collections import defaultdict
from collections.abc import Sequence

from bookstore.catalog.importing.drafts import BookDraft
from bookstore.catalog.models import Book, Series, SeriesAlias
from bookstore.catalog.people import is_placeholder, read_contributor
from bookstore.catalog.series import Run, load_runs, series_key
from bookstore.catalog.titles import title_key
from bookstore.core.bulk import rows_among
from bookstore.core.text import name_key


def choose_series(books: Sequence[BookDraft]) -> dict[BookDraft, Series]:
    """For each book whose series changes. New series are not saved yet.

    An author's books join the series of theirs that the name surely means, or else one of that very
    name that has none of their volumes yet, as when several authors take turns.
    """
    groups: dict[tuple[str, str], list[BookDraft]] = defaultdict(list)
    for book in books:
        if "series" in book.changes:
            groups[book["series"], "".join(_authors(book)[:1])].append(book)
    wanted = [(_run(name, group), group) for (name, _), group in groups.items()]
    runs = _Runs([run for run, _ in wanted])
    stored = [book.pk for group in groups.values() for book in group if book.pk]
    present = dict(rows_among(Book, ["id", "series_id"], "id", stored))
    chosen = {}
    # The name that most books give is the one that a new series gets.
    for run, group in sorted(wanted, key=lambda each: -len(each[1])):
        series = runs.join(run)
        for book in group:
            if series.pk and series.pk == present.get(book.pk):
                book["series"] = book.stored["series"]
            else:
                chosen[book] = series
    return chosen


class _Runs:
    """The series that some new runs of books could belong to."""

    def __init__(self, wanted: Sequence[Run]) -> None:
        self._by_name: dict[str, list[Run]] = defaultdict(list)
        self._by_author: dict[str, dict[Run, None]] = defaultdict(dict)
        self._series: dict[Run, Series] = {}
        named = rows_among(Series, ["id"], "key", {series_key(run.name) for run in wanted})
        authors = {author for run in wanted for author in run.authors}
        theirs = rows_among(Book, ["series_id"], "credits__author__key", authors)
        for run in load_runs(Series, {pk for (pk,) in [*named, *theirs] if pk}):
            self._add(run, Series(pk=run.pk))
        aliases = SeriesAlias.objects.values_list("series_id", "name")
        self._merged = {(pk, series_key(name)) for pk, name in aliases}

    def join(self, run: Run) -> Series:
        key = series_key(run.name)
        theirs = [other for author in sorted(run.authors) for other in self._by_author[author]]
        theirs.sort(key=lambda other: series_key(other.name) != key)
        namesakes = (
            other
            for other in self._by_name[key]
            if not run.authors
            or (name_key(other.name) == name_key(run.name) and not run.clashes_with(other))
        )
        sure = (o for o in theirs if (o.pk, key) in self._merged or o.is_surely(run))
        found = next(sure, None)
        if found := found or next(namesakes, None):
            found.absorb(run)
            for author in run.authors:
                self._by_author[author][found] = None
        else:
            self._add(run, Series(name=run.name))
        return self._series[found or run]

    def _add(self, run: Run, series: Series) -> None:
        self._series[run] = series
        self._by_name[series_key(run.name)].append(run)
        for author in run.authors:
            self._by_author[author][run] = None


def _run(name: str, books: Sequence[BookDraft]) -> Run:
    run = Run(name, authors={key for book in books for key in _authors(book)})
    for book in books:
        run.add(title_key(book["title"]), book["volume"], book["last_volume"])
    return run


def _authors(book: BookDraft) -> list[str]:
    people = map(read_contributor, book["authors"])
    return [name_key(each.name) for each in people if not is_placeholder(each.name)]
