"""Many ratings or statuses at once."""

from collections.abc import Collection, Sequence
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple

from django.db import connection

from bookstore.core.bulk import insert_rows, rows_among, update_rows, writing
from bookstore.core.models import Revision
from bookstore.readers.bulk.participants import (
    BOOK_GONE,
    Readers,
    SharedOrder,
    existing_books,
    id_problem,
)
from bookstore.readers.bulk.tally import Tally
from bookstore.readers.models import HALF_STARS, Rating, ReadingStatus, Source
from bookstore.readers.overwriting import StoredOpinion, replaces
from bookstore.readers.totals import Additions

# The reader's external id, the book's primary key, the stars or status, and the date if known.
RatingRow = tuple[str, int, float, datetime | None]
StatusRow = tuple[str, int, str, datetime | None]
Row = tuple[str, int, Any, datetime | None]


class _Kind(NamedTuple):
    model: type[Rating | ReadingStatus]
    value: str
    date: str
    allowed: Collection[Any]
    rule: str


_RATINGS = _Kind(
    Rating, "stars", "rated_at", set(HALF_STARS), "A rating is from 0.5 to 5 stars, in halves."
)
_STATUSES = _Kind(
    ReadingStatus,
    "status",
    "changed_at",
    set(ReadingStatus.Status.values),
    f"A status is one of: {', '.join(ReadingStatus.Status.values)}.",
)


def save_ratings(
    *,
    rows: Sequence[RatingRow],
    source: Source,
    create_readers: bool = True,
    dry_run: bool = False,
    order: SharedOrder | None = None,
) -> Tally:
    """`overwriting.replaces` decides between a row and a rating that is already stored."""
    return _save(_RATINGS, rows, source, create_readers, dry_run, order)


def save_statuses(
    *, rows: Sequence[StatusRow], source: Source, create_readers: bool = True, dry_run: bool = False
) -> Tally:
    """By the same rules as `save_ratings`."""
    return _save(_STATUSES, rows, source, create_readers, dry_run, None)


def _save(
    kind: _Kind,
    rows: Sequence[Row],
    source: Source,
    create: bool,
    dry_run: bool,
    order: SharedOrder | None,
) -> Tally:
    tally = Tally()
    with writing(unless=dry_run):
        latest = _latest_rows(kind, rows, tally)
        readers = Readers({name for name, _ in latest}, create=create, dry_run=dry_run, order=order)
        tally.new_readers = readers.created
        stored = _stored(kind, readers, {book for _, book in latest})
        adapt = cache(connection.ops.adapt_datetimefield_value)
        origin = source.value
        added, changed = [], []
        for index in sorted(latest.values()):
            name, book, value, date = rows[index]
            if (reader := readers.pks.get(name)) is None:
                tally.errors[index] = "There is no such reader."
            elif (old := stored.get((reader, book))) is None:
                position = readers.take_position(reader, index)
                added.append((reader, book, value, adapt(date), position, origin))
            elif value == old.value and date in (None, old.date):
                tally.unchanged += 1
            elif replaces(date, source, old):
                position = readers.take_position(reader, index)
                row = (value, adapt(date), position, origin, old.pk)
                changed.append((reader, book, old, row))
            else:
                tally.kept += 1
        tally.added, tally.changed = len(added), len(changed)
        if not dry_run and (added or changed):
            _write(kind, readers, added, changed, source)
    return tally


def _latest_rows(kind: _Kind, rows: Sequence[Row], tally: Tally) -> dict[tuple[str, int], int]:
    """The index of the row that counts for each reader and book: the newest, or else the last."""
    books = existing_books(row[1] for row in rows)
    problems = {
        name: id_problem(name, "reader's id") if name else "The reader's id is blank."
        for name in {row[0] for row in rows}
    }
    latest: dict[tuple[str, int], int] = {}
    for index, (name, book, value, date) in enumerate(rows):
        if problems[name] or book not in books or value not in kind.allowed:
            tally.errors[index] = problems[name] or (kind.rule if book in books else BOOK_GONE)
        elif (earlier := latest.setdefault((name, book), index)) != index:
            tally.kept += 1
            earlier_date = rows[earlier][3]
            if earlier_date is None or (date is not None and date >= earlier_date):
                latest[name, book] = index
    return latest


def _stored(kind: _Kind, readers: Readers, books: set[int]) -> dict[tuple[int, int], StoredOpinion]:
    columns = ["reader_id", "book_id", "id", kind.value, kind.date, "source"]
    return {
        (row[0], row[1]): StoredOpinion(*row[2:])
        for row in rows_among(kind.model, columns, "reader_id", readers.pks.values())
        if row[1] in books
    }


def _write(
    kind: _Kind, readers: Readers, added: list[Any], changed: list[Any], source: Source
) -> None:
    readers.save_positions()
    if kind.model is Rating:
        additions, raters = Additions(), readers.raters
        for reader, book, stars, *_ in added:
            additions.add_rating(book, raters[reader], stars, source)
        for reader, book, old, row in changed:
            additions.remove_rating(book, raters[reader], old.value, old.source)
            additions.add_rating(book, raters[reader], row[0], source)
        additions.save()
    columns = [kind.value, kind.date, "position", "source"]
    added.sort()  # Neighbouring rows share their index pages.
    insert_rows(kind.model, ["reader_id", "book_id", *columns], added)
    update_rows(kind.model, columns, (row for *_, row in changed))
    Revision.bump(Revision.Topic.ACTIVITY)
