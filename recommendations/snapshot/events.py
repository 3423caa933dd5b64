"""Ratings, statuses and sales as one table of events: its columns, and the SQL for them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from django.db.backends.utils import CursorWrapper
from numpy.typing import NDArray

from bookstore.readers.models import ReadingStatus, Sale
from recommendations.engine.inputs import Signal
from recommendations.snapshot.refunds import after_refunds

ROWS_PER_FETCH = 50_000

EVENT = {
    "reader": np.int64,
    "book": np.int64,
    "signal": np.int8,
    "amount": np.float32,  # A rating's stars or a sale's quantity.
    "time": np.float64,
    "position": np.int64,
    "source": np.int8,
    "receipt": np.int64,
}
_ROW = np.dtype(list(EVENT.items()))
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


@dataclass(frozen=True)
class EventTable:
    """A table, and the SQL that gives each column of an event from it."""

    table: str
    signal: str
    amount: str
    moment: str
    reader: str = "reader_id"
    source: str = "source"
    receipt: str = "0"

    def seconds(self, vendor: str) -> str:
        return _EPOCH_SECONDS[vendor].format(self.moment)

    def select(self, vendor: str) -> str:
        return (
            f"SELECT {self.reader}, book_id, {self.signal}, {self.amount}, {self.seconds(vendor)}, "
            f"position, {self.source}, {self.receipt} FROM {self.table}"
        )


def _case(column: str, signals: dict[Any, Signal]) -> str:
    branches = " ".join(f"WHEN '{value}' THEN {signal:d}" for value, signal in signals.items())
    return f"CASE {column} {branches} END"


OPINIONS = (
    EventTable("readers_rating", f"{Signal.RATED:d}", "stars", "rated_at"),
    EventTable("readers_readingstatus", _case("status", _STATUS_SIGNALS), "0", "changed_at"),
)
SALES = EventTable(
    "readers_sale",
    _case("kind", _SALE_SIGNALS),
    "quantity",
    "occurred_at",
    reader="COALESCE(reader_id, 0)",
    source="0",
    # Libraries give no receipts, so a reader's loans of one day stand for one. Theirs are odd.
    receipt="CASE WHEN receipt <> '' THEN 2 * DENSE_RANK() OVER (ORDER BY receipt) "
    "WHEN kind = 'loan' AND occurred_at IS NOT NULL THEN COALESCE(2 * reader_id + 1, 0) ELSE 0 END",
)


def read_events(
    cursor: CursorWrapper, sql: str, parameters: Sequence[Any] | None = None
) -> NDArray[Any]:
    """As a structured array, with refunds taken off."""
    chunks = []
    with cursor:
        cursor.execute(sql, parameters)
        while rows := cursor.fetchmany(ROWS_PER_FETCH):
            chunks.append(np.array(rows, _ROW))
    # Joining structured arrays is slow enough to show in a request.
    events = chunks[0] if len(chunks) == 1 else np.concatenate([np.empty(0, _ROW), *chunks])
    return after_refunds(events)
