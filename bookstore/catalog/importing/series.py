"""Which stored series a name means, given that different authors' series can share a name."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from bookstore.catalog.importing.drafts import BookDraft
from bookstore.catalog.models import Book, Series
from bookstore.core.bulk import rows_among
from bookstore.core.text import name_key


@dataclass
class _Run:
    series: Series
    authors: set[str] = field(default_factory=set)
    volumes: set[float | None] = field(default_factory=set)


def choose_series(books: Sequence[BookDraft]) -> dict[BookDraft, Series]:
    """For each book whose series changes. New series are not saved yet.

    An author's books join the series of that name which they already write in, or else one that
    has none of their volumes yet, as when several authors take turns.
    """
    groups: dict[tuple[str, str], list[BookDraft]] = defaultdict(list)
    for book in books:
        if "series" in book.changes:
            groups[name_key(book["series"]), name_key("".join(book["authors"][:1]))].append(book)
    runs = _stored_runs({key for key, _ in groups})
    chosen = {}
    for (key, _), group in groups.items():
        authors = {name_key(name) for book in group for name in book["authors"]}
        volumes = {book["volume"] for book in group if book["last_volume"] is None} - {None}
        fitting = [run for run in runs[key] if run.authors & authors or not authors] or [
            run for run in runs[key] if not run.volumes & volumes
        ]
        if not fitting:
            fitting = [_Run(Series(name=group[0]["series"]))]
            runs[key] += fitting
        fitting[0].authors |= authors
        fitting[0].volumes |= volumes
        chosen.update(dict.fromkeys(group, fitting[0].series))
    return chosen


def _stored_runs(keys: set[str]) -> dict[str, list[_Run]]:
    stored = sorted(rows_among(Series, ["id", "key"], "key", keys))
    by_pk = {pk: _Run(Series(pk=pk)) for pk, _ in stored}
    columns = ["series_id", "volume", "last_volume", "credits__author__key"]
    for pk, volume, last_volume, author in rows_among(Book, columns, "series_id", by_pk):
        by_pk[pk].authors.add(author)
        by_pk[pk].volumes.add(volume if last_volume is None else None)
    runs = defaultdict(list)
    for pk, key in stored:
        runs[key].append(by_pk[pk])
    return runs
