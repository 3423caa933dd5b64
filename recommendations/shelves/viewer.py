"""Who shelves are for, as they are at this moment."""

import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from django.db import connection
from django.utils import timezone

from bookstore.catalog.audiences import youngest_age
from bookstore.core.id_lists import IN_LIST, id_list
from bookstore.core.sql import fetch_all
from bookstore.core.text import fold
from bookstore.readers.book_views import views_count_since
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
    WHERE reader_id {IN_LIST} UNION ALL
    SELECT * FROM (
        SELECT reader_id, 'viewed', book_id FROM readers_bookview
        WHERE reader_id {IN_LIST} AND viewed_at > %s ORDER BY id
    ) oldest_first
"""


@dataclass(frozen=True)
class Viewer:
    history: History
    preview: bool = False  # Staff are looking, and the reader will not see these shelves.

    @classmethod
    def of_reader(cls, reader: Reader, *, viewed: Sequence[int] = ()) -> "Viewer":
        """`viewed` is the books that they just looked at, oldest first."""
        return cls.of_readers([reader], viewed=viewed)[0]

    @classmethod
    def previewed(cls, reader: Reader) -> "Viewer":
        return replace(cls.of_reader(reader), preview=True)

    @classmethod
    def of_readers(cls, readers: Sequence[Reader], *, viewed: Sequence[int] = ()) -> list["Viewer"]:
        """In two queries, however many readers there are."""
        reader_ids = [int(reader.pk) for reader in readers]
        preferences: dict[int, dict[str, list[int]]] = defaultdict(dict)
        since = connection.ops.adapt_datetimefield_value(views_count_since())
        for reader_id, name, value in fetch_all(_PREFERENCES, [*[id_list(reader_ids)] * 5, since]):
            preferences[reader_id].setdefault(name, []).append(value)
        views = {pk: [*preferences[pk].pop("viewed", ()), *viewed] for pk in reader_ids}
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
            )._having_viewed(views[reader.pk])
            for reader in readers
        ]

    def _having_viewed(self, book_ids: Sequence[int]) -> "Viewer":
        viewed = [pk for pk in dict.fromkeys(book_ids) if pk not in self.history.not_for_me_ids]
        if not viewed:
            return self
        activity = join_events(self.history.activity, _views(viewed))
        return Viewer(replace(self.history, activity=activity))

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

    def with_taste_of(self, other: "Viewer") -> "Viewer":
        """Their own age and mutes still hold."""
        activity = other.history.activity
        return Viewer(replace(self.history, activity=activity, reader_id=0, favourite_genre_ids=()))

    @property
    def own_books(self) -> list[int]:
        """Those that they have done more with than look at."""
        activity = self.history.activity
        return activity.book_ids[activity.signals != Signal.VIEWED].tolist()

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
