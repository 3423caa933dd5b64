"""Who shelves are for, as they are at this moment."""

import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from django.utils import timezone

from bookstore.catalog.audiences import youngest_age
from bookstore.core.id_lists import IN_LIST, id_list
from bookstore.core.sql import fetch_all
from bookstore.core.text import fold
from bookstore.readers.models import Reader
from recommendations.engine.inputs import Activity, History, Signal
from recommendations.snapshot.activity import join_events, read_activity, without_books

_PREFERENCES = f"""
    SELECT reader_id, 'favourite_genre_ids', genre_id FROM readers_reader_favourite_genres f
    WHERE reader_id {IN_LIST} AND genre_id NOT IN (
        SELECT genre_id FROM readers_reader_muted_genres WHERE reader_id = f.reader_id
    ) UNION ALL
    SELECT reader_id, 'muted_genre_ids', genre_id FROM readers_reader_muted_genres
    WHERE reader_id {IN_LIST} UNION ALL
    SELECT reader_id, 'muted_author_ids', author_id FROM readers_reader_muted_authors
    WHERE reader_id {IN_LIST} UNION ALL
    SELECT reader_id, 'not_for_me_ids', book_id FROM readers_reader_not_for_me
    WHERE reader_id {IN_LIST}
"""


@dataclass(frozen=True)
class Viewer:
    history: History

    @classmethod
    def of_reader(cls, reader: Reader, *, viewed: Sequence[int] = ()) -> "Viewer":
        """`viewed` is the books that they just looked at, oldest first."""
        [viewer] = cls.of_readers([reader])
        viewed = [pk for pk in viewed if pk not in viewer.history.not_for_me_ids]
        if not viewed:
            return viewer
        activity = join_events(viewer.history.activity, _views(viewed))
        return cls(replace(viewer.history, activity=activity))

    @classmethod
    def of_readers(cls, readers: Sequence[Reader]) -> list["Viewer"]:
        """In two queries, however many readers there are."""
        reader_ids = [int(reader.pk) for reader in readers]
        preferences: dict[int, dict[str, list[int]]] = defaultdict(dict)
        for reader_id, name, value in fetch_all(_PREFERENCES, [id_list(reader_ids)] * 4):
            preferences[reader_id].setdefault(name, []).append(value)
        marks = [
            (pk, book) for pk, own in preferences.items() for book in own.get("not_for_me_ids", ())
        ]
        activity = without_books(read_activity(reader_ids), marks)
        return [
            cls(
                History(
                    activity
                    if len(readers) == 1
                    else activity.where(np.flatnonzero(activity.reader_ids == reader.pk)),
                    reader_id=reader.pk,
                    birth_year=reader.birth_year,
                    region=fold(reader.region),
                    **preferences[reader.pk],
                )
            )
            for reader in readers
        ]

    @classmethod
    def visitor(cls, *, viewed: Sequence[int] = ()) -> "Viewer":
        return cls(History(_views(viewed))) if viewed else STRANGER

    @classmethod
    def of_basket(cls, stars_by_book: Mapping[int, float | None]) -> "Viewer":
        """Someone known only by these books, oldest first. One without stars counts as bought."""
        stars = list(stars_by_book.values())
        signals = [Signal.BOUGHT if value is None else Signal.RATED for value in stars]
        return cls(History(_just_now(list(stars_by_book), signals, stars)))

    @property
    def age(self) -> int | None:
        born = self.history.birth_year
        return youngest_age(born, timezone.localdate().year) if born else None

    def has_had(self, book_id: int) -> bool:
        """Whether they rated, bought or borrowed it, as far as that counts towards their taste."""
        activity = self.history.activity
        signals = activity.signals[activity.book_ids == book_id].tolist()
        return not {Signal.RATED, Signal.BOUGHT, Signal.BORROWED}.isdisjoint(signals)

    @property
    def has_taste(self) -> bool:
        """Whether anything is known that could make a shelf personal."""
        return bool(len(self.history.activity.book_ids) or self.history.favourite_genre_ids)


def _views(book_ids: Sequence[int]) -> Activity:
    return _just_now(book_ids, [Signal.VIEWED] * len(book_ids), [None] * len(book_ids))


def _just_now(
    book_ids: Sequence[int], signals: Sequence[Signal], stars: Sequence[float | None]
) -> Activity:
    count = len(book_ids)
    return Activity(
        reader_ids=np.zeros(count, np.int64),
        book_ids=np.array(book_ids, np.int64),
        signals=np.array(signals, np.int8),
        stars=np.array(stars, np.float32),
        times=np.full(count, time.time()),
        positions=np.arange(count, dtype=np.int64),
        in_order=np.ones(count, np.bool_),
        receipts=np.zeros(count, np.int64),
    )


# Nothing is known of most callers, so they are all one viewer.
STRANGER = Viewer(History(_views(())))
