"""Turning matched entries into ratings and statuses, without undoing what the reader did here."""

from collections.abc import Callable, Collection, Iterable, Mapping
from datetime import datetime
from enum import Enum, auto
from typing import Any, NamedTuple

from bookstore.core.batches import batched
from bookstore.readers.bulk.opinions import save_ratings, save_statuses
from bookstore.readers.library.entries import Entry, RowResult
from bookstore.readers.models import ImportedBook, Library, Rating, ReadingStatus, Source
from bookstore.readers.ratings import clear_rating
from bookstore.readers.statuses import clear_status

Status = ReadingStatus.Status

_SAID_HERE = (Source.SITE, Source.ONBOARDING, Source.APP)


class _Order(Enum):
    """Of an export, beside the one that last spoke for a book."""

    EARLIER = auto()
    UNKNOWN = auto()  # They are from different sites.
    LATER = auto()


class _Stored(NamedTuple):
    value: Any
    date: datetime | None
    source: int
    position: int


class _Opinion(NamedTuple):
    """Stars or a status. `name` is its attribute in the model, in `Entry` and in `ImportedBook`."""

    model: type[Rating | ReadingStatus]
    name: str
    date_column: str
    save: Callable[..., object]
    clear: Callable[..., object]

    def stored(self, library: Library, book_ids: Iterable[int]) -> dict[int, _Stored]:
        rows = self.model.objects.filter(reader=library.reader_id)
        columns = ("book", self.name, self.date_column, "source", "position")
        return {
            pk: _Stored(*values)
            for batch in batched(book_ids)
            for pk, *values in rows.filter(book__in=batch).values_list(*columns)
        }

    def write(self, library: Library, rows: Iterable[tuple[Any, ...]], source: Source) -> None:
        named = [(library.reader.external_id, *row) for row in rows]
        self.save(rows=named, source=source, create_readers=False)


# Ratings first: books must be locked before the revision is.
_STARS, _STATUS = _OPINIONS = (
    _Opinion(Rating, "stars", "rated_at", save_ratings, clear_rating),
    _Opinion(ReadingStatus, "status", "changed_at", save_statuses, clear_status),
)


def best_for_each_book(matched: Iterable[tuple[int, Entry]]) -> dict[int, Entry]:
    """People list a book once for each edition that they have had."""
    best: dict[int, Entry] = {}
    for book_id, entry in matched:
        if book_id not in best or entry.weight >= best[book_id].weight:
            best[book_id] = entry
    return best


def save_entries(
    *, library: Library, entries: Mapping[int, Entry]
) -> dict[int, tuple[RowResult, str]]:
    """Each book's result and remark. Call it in a transaction that has locked the reader.

    The entries are by book id, in reading order.
    """
    ratings, statuses = (opinion.stored(library, entries) for opinion in _OPINIONS)
    earlier = {
        row.book_id: row
        for batch in batched(entries)
        for row in library.books.filter(book__in=batch)
    }
    new_ratings, new_statuses = [], []
    for pk, entry in entries.items():
        last = earlier.setdefault(pk, ImportedBook(library=library, book_id=pk))
        rating, status = ratings.get(pk), statuses.get(pk)
        order = _order(entry, last)
        # What an import saved, and is no longer there, the reader has removed.
        if entry.stars and (rating or entry.stars != last.stars):
            new_ratings += _dated(pk, entry.stars, entry.rated_at, rating, order)
        removed = not status and entry.status == last.status
        if entry.status and not removed and not _read_since(entry, rating, order):
            if status and status.value == Status.WANT:
                order = _Order.LATER  # Opening a book follows wanting it, whatever the dates.
            new_statuses += _dated(pk, entry.status, entry.status_at, status, order)
    _STARS.write(library, new_ratings, Source.LIBRARY)
    _STATUS.write(library, new_statuses, Source.LIBRARY)

    ratings_now, statuses_now = (opinion.stored(library, entries) for opinion in _OPINIONS)
    results = {}
    for pk, entry in entries.items():
        after = ratings_now.get(pk), statuses_now.get(pk)
        results[pk] = _result(entry, (ratings.get(pk), statuses.get(pk)), after)
        _remember(entry, earlier[pk], after)
    for batch in batched(entries):
        library.books.filter(book__in=batch).delete()
    ImportedBook.objects.bulk_create(earlier.values(), batch_size=500)
    return results


def _order(entry: Entry, last: ImportedBook) -> _Order:
    if not entry.site or entry.site != last.site:
        return _Order.UNKNOWN
    earlier = entry.export_date and last.export_date and entry.export_date < last.export_date
    return _Order.EARLIER if earlier else _Order.LATER


def _dated(
    book_id: int, value: object, date: datetime | None, stored: _Stored | None, order: _Order
) -> list[tuple[Any, ...]]:
    """The row to save, if any. The later date stands, but exports do not date their changes."""
    if stored and stored.source == Source.LIBRARY:
        if order == _Order.LATER:
            date = max(filter(None, (date, stored.date)), default=None)
        elif order == _Order.EARLIER and date in (None, stored.date):
            return []
    return [(book_id, value, date)]


def _read_since(entry: Entry, rating: _Stored | None, order: _Order) -> bool:
    """Whether a rating shows that the book has left the entry's shelf of unread books."""
    if not rating or entry.stars or entry.status not in (Status.WANT, Status.READING):
        return False
    if rating.source == Source.LIBRARY and order == _Order.LATER:
        return False
    return not entry.status_at or bool(rating.date and rating.date >= entry.status_at)


Pair = tuple[_Stored | None, _Stored | None]  # A book's rating and status.


def _values(pair: Pair) -> list[Any]:
    return [stored and stored.value for stored in pair]


def _result(entry: Entry, before: Pair, after: Pair) -> tuple[RowResult, str]:
    (rating, status), (stars, shelf) = after, _values(after)
    stars_left = entry.stars and entry.stars != stars
    status_left = entry.status and entry.status != shelf
    remarks = []
    if rating and (stars_left or (not entry.stars and rating.source == Source.LIBRARY)):
        remarks.append(f"It keeps its rating of {stars:g}, {_origin(rating, entry.stars)}.")
    elif stars_left:
        remarks.append("You removed this rating here.")
    if status_left and status:
        remarks.append(f"It stays on “{Status(shelf).label}”, {_origin(status, entry.status)}.")
    elif status_left:
        moved = "rated it since" if rating and not entry.stars else "taken it off that shelf here"
        remarks.append(f"You have {moved}.")
    changed = _values(before) != _values(after)
    if stars_left or (status_left and not changed):
        result = RowResult.LEFT
    elif changed:
        result = RowResult.UPDATED if any(before) else RowResult.ADDED
    else:
        result = RowResult.UNCHANGED
    return result, " ".join(remarks)


def _origin(stored: _Stored, offered: object) -> str:
    if stored.source == Source.LIBRARY:
        return "from an export with a later date" if offered else "from an earlier import"
    return "as you chose here" if stored.source in _SAID_HERE else "from the shop’s records"


def _remember(entry: Entry, last: ImportedBook, after: Pair) -> None:
    for opinion, value in zip(_OPINIONS, _values(after), strict=True):
        if value and value == getattr(entry, opinion.name):
            setattr(last, opinion.name, value)
            if _order(entry, last) != _Order.EARLIER:
                last.site, last.export_date = entry.site, entry.export_date


def opinions_of(library: Library, book_ids: Collection[int]) -> dict[int, dict[str, Any]]:
    """Each book's rating and status as JSON, for `take_back`."""
    opinions: dict[int, dict[str, Any]] = {pk: {} for pk in book_ids}
    for opinion in _OPINIONS:
        for pk, (value, date, *rest) in opinion.stored(library, book_ids).items():
            opinions[pk][opinion.name] = [value, date and date.isoformat(), *rest]
    return opinions


def take_back(*, library: Library, book_id: int, entry: Entry, before: dict[str, Any]) -> None:
    """Undoes `save_entries` for one book, but not what the reader has said of it since."""
    for opinion in _OPINIONS:
        stored = opinion.stored(library, [book_id]).get(book_id)
        imported = stored and stored.source == Source.LIBRARY and stored.value
        if imported and imported == getattr(entry, opinion.name):
            opinion.clear(reader=library.reader, book_id=book_id)
            if opinion.name in before:
                value, date, source, position = before[opinion.name]
                row = (book_id, value, date and datetime.fromisoformat(date))
                opinion.write(library, [row], Source(source))
                restored = opinion.model.objects.filter(reader=library.reader, book=book_id)
                restored.update(position=position)
    library.books.filter(book=book_id).delete()
