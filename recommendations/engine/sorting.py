"""Sorting and looking up, in ways that stay quick at millions of rows."""

import numpy as np

from .tables import Array, locate, run_starts

FEW_ROWS = 10_000
ROWS_AT_ONCE = 8192


def order_by(first: Array, *others: Array) -> Array:
    """The order by the first key, then the second… Ties keep their places. No key may be NaN."""
    if len(first) < FEW_ROWS:
        return np.lexsort((*others[::-1], first))
    order = _order_by_one(first)
    if not others:
        return order
    # The rest is done a few whole groups at a time, in the cache. There most keys are narrow.
    starts = np.flatnonzero(run_starts(first[order]))
    for rows in np.split(order, starts[run_starts(starts // ROWS_AT_ONCE)][1:]):
        for key in (*others[::-1], first):
            if (values := key[rows]).min() < values.max():
                rows[:] = rows[_order_by_one(values)]
    return order


def _order_by_one(key: Array) -> Array:
    """NumPy sorts integers ten times faster than their indices, so the two are packed together."""
    index_bits = len(key).bit_length()
    if key.dtype.kind == "i" and (int(key.max()) - int(key.min())).bit_length() + index_bits < 64:
        packed = np.subtract(key, key.min(), dtype=np.int64)
    else:
        packed = np.unique(key, return_inverse=True)[1]
    packed <<= index_bits
    packed |= np.arange(len(key), dtype=np.min_scalar_type(-len(key)))
    packed.sort()
    packed &= (1 << index_bits) - 1
    return packed


def locate_many(ids: Array, wanted: Array) -> Array:
    """`locate`, by a table of every id where that is the smaller: ten times faster."""
    if len(wanted) < FEW_ROWS or not len(ids) or ids[-1] - ids[0] > len(wanted):
        return locate(ids, wanted)
    below = ids[0] - 1
    places = np.full(ids[-1] - below + 2, -1)
    places[ids - below] = np.arange(len(ids))
    return places.take(wanted - below, mode="clip")
