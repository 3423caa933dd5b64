"""All the shop's events. Ratings and statuses are read in blocks, by any thread or worker."""

from dataclasses import replace

import numpy as np
from django.db import connection

from bookstore.core.sql import fetch_all
from recommendations.engine.blocks import Pending, shareable, start
from recommendations.engine.inputs import Activity
from recommendations.engine.tables import Array, Arrays
from recommendations.snapshot.activity import as_activity
from recommendations.snapshot.events import EVENT, OPINIONS, SALES, read_events
from recommendations.snapshot.trust import trust_in

IDS_IN_A_BLOCK = 300_000
_JOINED = {"sqlite": "group_concat({})", "postgresql": "string_agg(CAST({} AS TEXT), ',')"}


def start_reading_activity() -> Pending[Activity]:
    spans = np.array([_span_of_ids(source.table) for source in OPINIONS])
    count = max(1, -(-np.diff(spans).sum() // IDS_IN_A_BLOCK))
    cuts = spans[:, :1] + np.diff(spans) * np.arange(count + 1) // count
    opinions = start(opinions_block, {"cuts": cuts}, count)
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


@shareable
def opinions_block(given: Arrays, number: int) -> Arrays:
    """Each column comes as one text: a Python object for each value would take thrice as long."""
    parts = []
    for source, cuts in zip(OPINIONS, given["cuts"].tolist(), strict=True):
        seconds = source.seconds(connection.vendor)
        small = f"(({source.signal}) * 16 + CAST({source.amount} * 2 AS INTEGER)) * 128 + source"
        columns = (
            *("reader_id", "book_id", "position"),
            f"({small}) * 2 + CAST({source.moment} IS NOT NULL AS INTEGER)",
            f"CAST(ROUND({seconds} * 1000000) AS BIGINT)",  # Leaves out the undated.
        )
        [texts] = fetch_all(
            f"SELECT {', '.join(map(_JOINED[connection.vendor].format, columns))} "
            f"FROM {source.table} WHERE id >= %s AND id < %s",
            cuts[number : number + 2],
        )
        parts.append([np.fromstring(text or "", np.int64, sep=",") for text in texts])
    if not connection.in_atomic_block:
        connection.close()  # This thread may end with the build.
    readers, books, positions, packed, moments = map(np.concatenate, zip(*parts, strict=True))
    times = np.full(len(packed), np.nan)
    times[packed & 1 == 1] = moments / 1e6
    return {
        "reader": _narrowed(readers),
        "book": _narrowed(books),
        "signal": (packed >> 12).astype(np.int8),
        "amount": (packed >> 8 & 15).astype(np.float32) / 2,
        "time": times,
        "position": _narrowed(positions),
        "source": (packed >> 1 & 127).astype(np.int8),
        "receipt": np.zeros(len(packed), np.int8),
    }


def _narrowed(numbers: Array) -> Array:
    """Half the bytes to send, where that loses nothing."""
    narrow = numbers.astype(np.int32)
    return narrow if np.array_equal(narrow, numbers) else numbers
