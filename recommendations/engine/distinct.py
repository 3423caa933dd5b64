import numpy as np

from .tables import Array


def distinct(rows: Array, size: int) -> tuple[Array, Array]:
    """As `np.unique(rows, return_inverse=True)`, for rows below `size`, without sorting."""
    rows = rows.astype(np.intp, copy=False)
    present = np.zeros(size, bool)
    present[rows] = True
    found = present.nonzero()[0]
    places = np.empty(size, np.int32)
    places[found] = np.arange(len(found))
    return found, places[rows].astype(np.intp)
