"""The loops that SciPy cannot run in bounded memory. They release the GIL, for thread pools."""

import numba
import numpy as np

from ..tables import Array

Csr = tuple[Array, Array, Array]  # indptr, indices, data.


@numba.njit(nogil=True, cache=True)
def top_products(
    left: Csr, right: Csr, size: int, begin: int, end: int, own: int, rows: Array, weights: Array
) -> None:
    """Fill rows `begin` to `end` with the largest positive entries of left @ right, unsorted."""
    left_starts, left_items, left_values = left
    right_starts, right_items, right_values = right
    sums = np.zeros(size, np.float32)
    touched = np.zeros(size + 1, np.uint32)
    width = rows.shape[1]
    for row in range(begin, end):
        count = 0
        for entry in range(left_starts[row], left_starts[row + 1]):
            middle, value = left_items[entry], left_values[entry]
            for other in range(right_starts[middle], right_starts[middle + 1]):
                column = right_items[other]
                touched[count] = column
                count += (sums[column] == 0) & (count < size)
                sums[column] += value * right_values[other]
        if count == size:  # Sums that passed through 0 were listed twice and filled the list.
            for column in range(size):
                touched[column] = column
        sums[own + row] = 0
        # The output row is a min-heap, whose root is the weakest neighbour so far.
        heap_rows, heap = rows[row], weights[row]
        for place in range(count):
            column = touched[place]
            total = sums[column]
            sums[column] = 0
            if total <= heap[0]:
                continue
            parent, child = 0, 1
            while child < width:
                if child + 1 < width and heap[child + 1] < heap[child]:
                    child += 1
                if heap[child] >= total:
                    break
                heap[parent], heap_rows[parent] = heap[child], heap_rows[child]
                parent, child = child, 2 * child + 1
            heap[parent], heap_rows[parent] = total, column
