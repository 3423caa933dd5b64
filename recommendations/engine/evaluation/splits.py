"""Ways to divide a snapshot into a past to build on and a future to be judged by."""

from dataclasses import dataclass, replace

import numpy as np

from ..inputs import Activity, Snapshot
from ..interactions import Interactions
from ..tables import Array, locate, places_in_runs

MOST_HIDDEN = 10
HIDDEN_SHARE_OF_TIME = 0.1


@dataclass(frozen=True)
class Split:
    past: Snapshot
    hidden: Interactions


def _read(snapshot: Snapshot, activity: Activity) -> Interactions:
    books = Interactions.of(activity, activity.reader_ids, snapshot.books.ids)
    return books[books.opened]


def _among(snapshot: Snapshot, readers: Array, rows: Array, pairs: Interactions) -> Array:
    size = len(snapshot.books.ids)
    return np.isin(readers * size + rows, pairs.owners * size + pairs.books)


def hiding(snapshot: Snapshot, hidden: Interactions) -> Split:
    """Take away every event between these readers and books: a purchase gives away a rating."""
    activity = snapshot.activity
    rows = locate(snapshot.books.ids, activity.book_ids)
    kept = ~_among(snapshot, activity.reader_ids, rows, hidden)
    return Split(replace(snapshot, activity=activity.where(kept)), hidden)


def by_reader(snapshot: Snapshot) -> Split:
    """Each reader with five books or more loses their newest fifth, ten at most."""
    books = _read(snapshot, snapshot.activity)
    later = places_in_runs(books.owners[::-1])[::-1]
    lengths = places_in_runs(books.owners) + later + 1
    return hiding(snapshot, books[later < np.minimum(lengths // 5, MOST_HIDDEN)])


def by_time(snapshot: Snapshot, moment: float | None = None) -> Split:
    """Everything from one moment on is hidden: by default, the last tenth of the activity.

    Readers who were known by then are judged on their next ten books. Undated events count as
    earlier.
    """
    activity = snapshot.activity
    if moment is None:
        dates = activity.times[~np.isnan(activity.times)]
        moment = float(np.quantile(dates, 1 - HIDDEN_SHARE_OF_TIME)) if len(dates) else 0
    later = activity.times >= moment
    past = replace(snapshot, activity=activity.where(~later), taken_at=moment)
    known = Interactions.of(past.activity, past.activity.reader_ids, snapshot.books.ids)
    future = _read(snapshot, activity.where(later))
    new = ~_among(snapshot, future.owners, future.books, known)
    future = future[new & np.isin(future.owners, known.owners)]
    return Split(past, future[places_in_runs(future.owners) < MOST_HIDDEN])
