"""A stable sort by several keys that stays quick at millions of rows."""

import numpy as np

from .tables import Array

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
