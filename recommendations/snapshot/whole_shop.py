"""All the shop's events. Ratings and statuses are read in blocks, on every core."""

from dataclasses import replace

import numpy as np
from django.db import connection

from bookstore.core.sql import fetch_all
from recommendations.engine.blocks import Pending, start_here
from recommendations.engine.inputs import Activity
from recommendations.engine.tables import Arrays
from recommendations.snapshot.activity import as_activity
from recommendations.snapshot.events import EVENT, OPINIONS, SALES, read_events
from recommendations.snapshot.trust import trust_in

IDS_IN_A_BLOCK = 300_000
_JOINED = {"sqlite": "group_concat({})", "postgresql": "string_agg(CAST({} AS TEXT), ',')"}
# Four small fields of an event travel as one integer, since every column costs the database a
# conversion to text for each row. From the lowest bit up:
#
#   bit 0       1 if the event has a date
#   bits 1-7    its source
#   bits 8-11   its stars, in halves (0 to 10)
#   bits 12-    its signal
_SOURCE_BIT, _HALVES_BIT, _SIGNAL_BIT = 1, 8, 12


def start_reading_activity() -> Pending[Activity]:
    spans = np.array([_span_of_ids(source.table) for source in OPINIONS])
    count = max(1, -(-np.diff(spans).sum() // IDS_IN_A_BLOCK))
    cuts = spans[:, :1] + np.diff(spans) * np.arange(count + 1) // count
    opinions = start_here(_read_opinions, (cuts[:, n : n + 2].tolist() for n in range(count)))
    # Receipts are numbered across the whole table, so sales are read in one piece.
    sales = read_events(connection.chunked_cursor(), SALES.select(connection.vendor))

    def finish() -> Activity:
        parts = [*opinions(), {name: sales[name] for name in EVENT}]
        events = {
            name: np.concatenate([part.pop(name) for part in parts], dtype=kind)
            for name, kind in EVENT.items()
        }
        activity, sources = as_activity(events)
        return replace(activity, trust=trust_in(activity.reader_ids, sources, activity.times))

    return finish


def _span_of_ids(table: str) -> tuple[int, int]:
    [(first, last)] = fetch_all(
        f"SELECT (SELECT MIN(id) FROM {table}), (SELECT MAX(id) FROM {table})"
    )
    return (0, 0) if first is None else (first, last + 1)


def _read_opinions(spans: list[list[int]]) -> Arrays:
    """The columns of `EVENT`, for a span of ids in each of the `OPINIONS` tables.

    Each column comes as one text: a Python object for each value would take thrice as long.
    """
    parts = []
    for table, span in zip(OPINIONS, spans, strict=True):
        packed_sql = (
            f"({table.signal}) * {1 << _SIGNAL_BIT}"
            f" + CAST({table.amount} * 2 AS INTEGER) * {1 << _HALVES_BIT}"
            f" + source * {1 << _SOURCE_BIT}"
            f" + CAST({table.moment} IS NOT NULL AS INTEGER)"
        )
        # Joining skips nulls, so this column is shorter, and bit 0 says whose its values are.
        microseconds_sql = f"CAST(ROUND({table.seconds(connection.vendor)} * 1000000) AS BIGINT)"
        columns = ("reader_id", "book_id", "position", packed_sql, microseconds_sql)
        [texts] = fetch_all(
            f"SELECT {', '.join(map(_JOINED[connection.vendor].format, columns))} "
            f"FROM {table.table} WHERE id >= %s AND id < %s",
            span,
        )
        parts.append([np.fromstring(text or "", np.int64, sep=",") for text in texts])
    if not connection.in_atomic_block:
        connection.close()  # This thread may end with the build.
    readers, books, positions, packed, microseconds = map(np.concatenate, zip(*parts, strict=True))
    times = np.full(len(packed), np.nan)
    times[packed & 1 == 1] = microseconds / 1e6
    return {
        "reader": readers,
        "book": books,
        "signal": (packed >> _SIGNAL_BIT).astype(np.int8),
        "amount": (packed % (1 << _SIGNAL_BIT) >> _HALVES_BIT).astype(np.float32) / 2,
        "time": times,
        "position": positions,
        "source": (packed % (1 << _HALVES_BIT) >> _SOURCE_BIT).astype(np.int8),
        "receipt": np.zeros(len(packed), np.int8),
    }
