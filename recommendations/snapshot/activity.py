"""Events as the engine takes them."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from functools import cache
from typing import Any

import numpy as np
from django.db import connection
from numpy.typing import NDArray

from bookstore.core.id_lists import IN_LIST, id_list
from bookstore.readers.models import Source
from recommendations.engine.inputs import Activity, Signal
from recommendations.engine.interactions import NEUTRAL_STARS
from recommendations.snapshot.events import EVENT, OPINIONS, SALES, read_events
from recommendations.snapshot.trust import with_day


def read_activity(reader_ids: Sequence[int]) -> Activity:
    """With full trust, since a reader's own shelves take them at their word."""
    sql, parameters = _sql_for_readers(connection.vendor), [id_list(reader_ids)] * 3
    events = read_events(connection.cursor(), sql, parameters)
    return as_activity({name: events[name].copy() for name in EVENT})[0]


def without_books(activity: Activity, marks: Sequence[tuple[int, int]]) -> Activity:
    """Each of `marks` is a reader's id and a book's. All the events of such a pair are dropped."""
    if not marks:
        return activity
    readers, books = np.array(marks, np.int64).T
    pairs = activity.reader_ids << 32 | activity.book_ids
    return activity.where(np.isin(pairs, readers << 32 | books, invert=True))


def join_events(*parts: Activity) -> Activity:
    return Activity(
        **{f.name: np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(Activity)}
    )


@cache
def _sql_for_readers(vendor: str) -> str:
    selects = (f"{table.select(vendor)} WHERE reader_id {IN_LIST}" for table in (*OPINIONS, SALES))
    return " UNION ALL ".join(selects)


def as_activity(events: dict[str, NDArray[Any]]) -> tuple[Activity, NDArray[np.int8]]:
    """From the columns of `EVENT`. The second part is each event's source."""
    if len(too_early := _early_praise(events)):
        events = {name: np.delete(column, too_early) for name, column in events.items()}
    times, sources = events["time"], events["source"]
    # Taps on a grid, and an export sorted by title, are not the order in which books were read.
    out_of_order = (sources == Source.ONBOARDING.value) | (
        (sources == Source.LIBRARY.value) & np.isnan(times)
    )
    activity = Activity(
        reader_ids=events["reader"],
        book_ids=events["book"],
        signals=events["signal"],
        stars=np.where(events["signal"] == Signal.RATED.value, events["amount"], np.nan),
        times=times,
        positions=events["position"],
        in_order=~out_of_order,
        receipts=_baskets(events["receipt"], times),
    )
    return activity, sources


def _baskets(receipts: NDArray[np.int64], times: NDArray[np.float64]) -> NDArray[np.int64]:
    """Tills start their numbers again, so one number on two days is two receipts."""
    if not receipts.any():
        return receipts
    return np.where(receipts > 0, with_day(receipts, times), 0)


def _early_praise(events: Mapping[str, NDArray[Any]]) -> NDArray[np.intp]:
    """The places of the good ratings that a library gave to books left unfinished.

    The stars count once the reader marks the book as read, or rates it here.
    """
    signals = events["signal"]
    unfinished = np.flatnonzero(
        (signals == Signal.READING.value) | (signals == Signal.ABANDONED.value)
    )
    if not len(unfinished):
        return unfinished
    praise = np.flatnonzero(
        (signals == Signal.RATED.value)
        & (events["source"] == Source.LIBRARY.value)
        & (events["amount"] > NEUTRAL_STARS)
    )
    return praise[np.isin(_pairs(events, praise), _pairs(events, unfinished))]


def _pairs(events: Mapping[str, NDArray[Any]], places: NDArray[np.intp]) -> NDArray[np.int64]:
    return events["reader"][places] << 32 | events["book"][places]
