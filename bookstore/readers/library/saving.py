"""Turning matched entries into ratings and statuses, without undoing anything newer."""

from collections.abc import Iterable, Mapping
from datetime import datetime

from bookstore.readers.bulk.opinions import StatusRow, save_ratings, save_statuses
from bookstore.readers.library.entries import Entry
from bookstore.readers.library.report import Outcome
from bookstore.readers.library.shelves import Status
from bookstore.readers.models import Reader, Source

_NOT_YET_READ = (Status.WANT, Status.READING)


def best_for_each_book(matched: Iterable[tuple[int, Entry]]) -> dict[int, Entry]:
    """People list a book once for each edition that they have had."""
    best: dict[int, Entry] = {}
    for book_id, entry in matched:
        if book_id not in best or entry.weight >= best[book_id].weight:
            best[book_id] = entry
    return best


def save_entries(*, reader: Reader, entries: Mapping[int, Entry]) -> dict[int, Outcome]:
    """By book id, in reading order. Call it in a transaction that has locked the reader."""
    before = _opinions(reader)
    name = reader.external_id
    ratings = [(name, pk, e.stars, e.rated_at) for pk, e in entries.items() if e.stars]
    statuses = _statuses(reader, entries)
    # Ratings first: books must be locked before the revision is.
    save_ratings(rows=ratings, source=Source.LIBRARY, create_readers=False)
    save_statuses(rows=statuses, source=Source.LIBRARY, create_readers=False)
    after = _opinions(reader)
    return {pk: _outcome(entry, before.get(pk), after.get(pk)) for pk, entry in entries.items()}


def _statuses(reader: Reader, entries: Mapping[int, Entry]) -> list[StatusRow]:
    rated_at = dict(reader.ratings.values_list("book_id", "rated_at"))
    unread = reader.statuses.filter(source=Source.LIBRARY, status__in=_NOT_YET_READ)
    shelved_at = dict(unread.values_list("book_id", "changed_at"))
    rows: list[StatusRow] = []
    for pk, entry in entries.items():
        moment = entry.status_at
        if entry.status not in _NOT_YET_READ:
            # Finishing a book follows wanting it, even where the export has no date for that.
            moment = _later(moment, shelved_at.get(pk))
        elif not entry.stars and pk in rated_at and _later(moment, rated_at[pk]) == rated_at[pk]:
            continue  # They have read it since.
        if entry.status:
            rows.append((reader.external_id, pk, entry.status, moment))
    return rows


def _later(one: datetime | None, other: datetime | None) -> datetime | None:
    return max(filter(None, (one, other)), default=None)


Opinion = tuple[float | None, str]


def _opinions(reader: Reader) -> dict[int, Opinion]:
    stars = dict(reader.ratings.values_list("book_id", "stars"))
    statuses = dict(reader.statuses.values_list("book_id", "status"))
    return {pk: (stars.get(pk), statuses.get(pk, "")) for pk in stars.keys() | statuses.keys()}


def _outcome(entry: Entry, before: Opinion | None, after: Opinion | None) -> Outcome:
    stars, status = after or (None, "")
    if (entry.stars != stars) if entry.stars else (entry.status != status):
        return Outcome.NEWER_HERE
    if before is None:
        return Outcome.ADDED
    return Outcome.UNCHANGED if before == after else Outcome.UPDATED
