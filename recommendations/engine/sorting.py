"""Sorting and looking up, in ways that stay quick at millions of rows."""

import numpy as np

from .tables import Array, locate

FEW_ROWS = 10_000


def order_by(*keys: Array) -> Array:
    """The order by the first key, then the second… Ties keep their places. No key may be NaN.

    NumPy sorts plain integers ten times faster than it sorts their indices, so each pass packs
    a key and the index into one integer.
    """
    count = len(keys[0])
    if count < FEW_ROWS:
        return np.lexsort(keys[::-1])
    index_bits = count.bit_length()
    order = np.arange(count)
    for key in reversed(keys):
        lowest, highest = key.min(), key.max()
        if lowest == highest:
            continue
        if key.dtype.kind == "i" and (int(highest) - int(lowest)).bit_length() + index_bits < 64:
            packed = key[order].astype(np.int64, copy=False)
            packed -= lowest
        else:
            packed = np.unique(key, return_inverse=True)[1][order]
        packed <<= index_bits
        packed |= np.arange(count)
        packed.sort()
        packed &= (1 << index_bits) - 1
        order = order[packed]
    return order


def locate_many(ids: Array, wanted: Array) -> Array:
    """`locate`, by a table of every id where that is the smaller: ten times faster."""
    if len(wanted) < FEW_ROWS or not len(ids) or ids[-1] - ids[0] > len(wanted):
        return locate(ids, wanted)
    below = ids[0] - 1
    places = np.full(ids[-1] - below + 2, -1)
    places[ids - below] = np.arange(len(ids))
    return places.take(wanted - below, mode="clip")
