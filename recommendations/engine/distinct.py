import numpy as np

from .tables import Array, run_starts


def distinct(rows: Array, size: int) -> tuple[Array, Array]:
    """As `np.unique(rows, return_inverse=True)`, but faster. The rows are below `size`."""
    found = np.sort(rows)
    found = found[run_starts(found)].astype(np.intp)
    places = np.empty(size, np.int32)
    places[found] = np.arange(len(found))
    return found, places.take(rows).astype(np.intp)
