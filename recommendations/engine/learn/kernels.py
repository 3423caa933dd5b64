"""The loop that SciPy cannot run in bounded memory. It releases the GIL, for thread pools."""

import numba
import numpy as np

from ..tables import Array

Csr = tuple[Array, Array, Array]  # indptr, indices, data.


@numba.njit(nogil=True, cache=True)
def top_products(
    left: Csr, right: Csr, dense: Array, begin: int, own: int, rows: Array, weights: Array
) -> None:
    """Fill `rows` and `weights` with the largest positive entries of left @ right, unsorted.

    They are for the rows of `left` from `begin` on, the first of which is column `own`. `dense`
    is added to the product, and is used up; it may have no rows, but has the product's columns.
    """
    left_starts, left_items, left_values = left
    right_starts, right_items, right_values = right
    size, width = dense.shape[1], rows.shape[1]
    sums = np.zeros(size, np.float32)
    touched = np.zeros(size + 1, np.uint32)
    for row in range(len(rows)):
        count = size if len(dense) else 0
        if len(dense):
            sums = dense[row]
        for entry in range(left_starts[begin + row], left_starts[begin + row + 1]):
            middle, value = left_items[entry], left_values[entry]
            if 4 * count > size:  # It is now cheaper to look at every column than to keep a list.
                count = size
                for other in range(right_starts[middle], right_starts[middle + 1]):
                    sums[right_items[other]] += value * right_values[other]
                continue
            for other in range(right_starts[middle], right_starts[middle + 1]):
                column = right_items[other]
                touched[count] = column
                count += (sums[column] == 0) & (count < size)
                sums[column] += value * right_values[other]
        sums[own + row] = 0
        # The output row is a min-heap, whose root is the weakest neighbour so far.
        heap_rows, heap = rows[row], weights[row]
        weakest = heap[0]
        for place in range(count):
            column = np.uint32(place) if count == size else touched[place]
            total = sums[column]
            sums[column] = 0
            if total <= weakest:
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
            weakest = heap[0]
