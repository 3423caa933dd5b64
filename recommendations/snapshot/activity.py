"""Ratings, statuses and sales as one table of events."""

from collections.abc import Sequence
from dataclasses import fields, replace
from functools import cache
from typing import Any

import numpy as np
from django.db import connection
from numpy.typing import NDArray

from bookstore.readers.models import ReadingStatus, Sale, Source
from recommendations.engine.inputs import Activity, Signal
from recommendations.snapshot.refunds import after_refunds
from recommendations.snapshot.trust import SECONDS_PER_DAY, trust_in
from recommendations.snapshot.unfinished import without_early_praise

ROWS_PER_FETCH = 50_000

_STATUS_SIGNALS = {
    ReadingStatus.Status.WANT: Signal.WANTED,
    ReadingStatus.Status.READING: Signal.READING,
    ReadingStatus.Status.READ: Signal.READ,
    ReadingStatus.Status.ABANDONED: Signal.ABANDONED,
    ReadingStatus.Status.DISMISSED: Signal.DISMISSED,
}
_SALE_SIGNALS = {Sale.Kind.PURCHASE: Signal.BOUGHT, Sale.Kind.LOAN: Signal.BORROWED}
_EPOCH_SECONDS = {
    "sqlite": "ROUND((julianday({}) - 2440587.5) * 86400, 3)",
    "postgresql": "date_part('epoch', {})",
}
# `amount` is a rating's stars or a sale's quantity.
_EVENT = np.dtype(
    [
        ("reader", np.int64),
        ("book", np.int64),
        ("signal", np.int8),
        ("amount", np.float32),
        ("time", np.float64),
        ("position", np.int64),
        ("source", np.int8),
        ("receipt", np.int64),
    ]
)


def read_activity(reader_ids: Sequence[int] | None = None) -> Activity:
    """Of some readers, or of the whole shop."""
    if reader_ids is None:
        cursor, where = connection.chunked_cursor(), ""
    else:
        listed = ",".join(str(int(reader_id)) for reader_id in reader_ids)
        cursor, where = connection.cursor(), f"WHERE reader_id IN ({listed})"
    chunks = [np.empty(0, _EVENT)]
    with cursor:
        cursor.execute(_events_sql(connection.vendor).format(where=where))
        while rows := cursor.fetchmany(ROWS_PER_FETCH):
            chunks.append(np.array(rows, _EVENT))
    events = without_early_praise(after_refunds(np.concatenate(chunks)))
    activity = _as_activity(events)
    if reader_ids is not None:  # A reader's own shelves take them at their word.
        return activity
    return replace(activity, trust=trust_in(activity.reader_ids, events["source"], activity.times))


def select_events(activity: Activity, which: Any) -> Activity:
    return Activity(**{f.name: getattr(activity, f.name)[which] for f in fields(Activity)})


def join_events(*parts: Activity) -> Activity:
    return Activity(
        **{f.name: np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(Activity)}
    )


@cache
def _events_sql(vendor: str) -> str:
    seconds = _EPOCH_SECONDS[vendor].format
    return f"""
        SELECT reader_id, book_id, {Signal.RATED:d}, stars, {seconds("rated_at")}, position,
               source, 0
        FROM readers_rating {{where}}
        UNION ALL
        SELECT reader_id, book_id, {_case("status", _STATUS_SIGNALS)}, 0, {seconds("changed_at")},
               position, source, 0
        FROM readers_readingstatus {{where}}
        UNION ALL
        SELECT COALESCE(reader_id, 0), book_id, {_case("kind", _SALE_SIGNALS)}, quantity,
               {seconds("occurred_at")}, position, 0,
               CASE receipt WHEN '' THEN 0 ELSE DENSE_RANK() OVER (ORDER BY receipt) END
        FROM readers_sale {{where}}
    """


def _case(column: str, signals: dict[Any, Signal]) -> str:
    branches = " ".join(f"WHEN '{value}' THEN {signal:d}" for value, signal in signals.items())
    return f"CASE {column} {branches} END"


def _as_activity(events: NDArray[Any]) -> Activity:
    times, sources = events["time"].copy(), events["source"]
    # Taps on a grid, and an export sorted by title, are not the order in which books were read.
    out_of_order = (sources == Source.ONBOARDING.value) | (
        (sources == Source.LIBRARY.value) & np.isnan(times)
    )
    return Activity(
        reader_ids=events["reader"].copy(),
        book_ids=events["book"].copy(),
        signals=events["signal"].copy(),
        stars=np.where(events["signal"] == Signal.RATED.value, events["amount"], np.nan),
        times=times,
        positions=events["position"].copy(),
        in_order=~out_of_order,
        receipts=_baskets(events["receipt"], times),
    )


def _baskets(receipts: NDArray[np.int64], times: NDArray[np.float64]) -> NDArray[np.int64]:
    """Tills start their numbers again, so one number on two days is two receipts."""
    if not receipts.any():
        return receipts.copy()
    days = (np.nan_to_num(times) // SECONDS_PER_DAY).astype(np.int64)
    return np.where(receipts > 0, (receipts << 24) | (days & 0xFFFFFF), 0)
