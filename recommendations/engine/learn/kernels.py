"""The loops that SciPy cannot run fast in bounded memory. They release the GIL, for threads."""

import numba
import numpy as np

from ..tables import Array

Csr = tuple[Array, Array, Array]  # indptr, indices, data.

GLANCE = 64  # Sums that the processor compares with the weakest neighbour all at once.


@numba.njit(nogil=True, cache=True)
def offer_products(
    left: Csr,
    right: Csr,
    dense: Array,
    begin: int,
    own: int,
    first: int,
    links: tuple[Array, Array],
) -> None:
    """Offer the entries of left @ right to links, each a min-heap whose root is the weakest.

    The links are for the rows of `left` from `begin` on, the first of which is column `own`.
    `right` holds the columns from `first` on. `dense` is added to the product, and is used up;
    it may have no rows, but has the product's columns.
    """
    rows, weights = links
    left_starts, left_items, left_values = left
    right_starts, right_items, right_values = right
    size = dense.shape[1]
    sums = np.zeros(size, np.float32)
    for row in range(len(rows)):
        if len(dense):
            sums = dense[row]
        entries = range(left_starts[begin + row], left_starts[begin + row + 1])
        touched = 0
        for entry in entries:
            middle, value = left_items[entry], left_values[entry]
            touched += right_starts[middle + 1] - right_starts[middle]
            for other in range(right_starts[middle], right_starts[middle + 1]):
                sums[right_items[other]] += value * right_values[other]
        if 0 <= own + row - first < size:
            sums[own + row - first] = 0
        columns, heap = rows[row], weights[row]
        if len(dense) or 10 * touched > size:
            _offer_all(sums, first, columns, heap)
            if not len(dense):
                sums[:] = 0
            continue
        for entry in entries:
            middle = left_items[entry]
            for other in range(right_starts[middle], right_starts[middle + 1]):
                column = right_items[other]
                if sums[column] > heap[0]:
                    _replace_weakest(columns, heap, len(heap), first + column, sums[column])
                sums[column] = 0


@numba.njit(nogil=True, cache=True)
def sort_heaps(rows: Array, weights: Array) -> None:
    """Best first."""
    for row in range(len(rows)):
        columns, heap = rows[row], weights[row]
        for last in range(len(heap) - 1, 0, -1):
            weakest_column, weakest = columns[0], heap[0]
            _replace_weakest(columns, heap, last, columns[last], heap[last])
            columns[last], heap[last] = weakest_column, weakest


@numba.njit(nogil=True, cache=True)
def _offer_all(sums: Array, first: int, columns: Array, heap: Array) -> None:
    for begin in range(0, len(sums), GLANCE):
        some, weakest = sums[begin : begin + GLANCE], heap[0]
        if len(some) == GLANCE:
            any_better = False
            for place in range(GLANCE):
                any_better |= some[place] > weakest
            if not any_better:
                continue
        for place in range(len(some)):
            if some[place] > weakest:
                _replace_weakest(columns, heap, len(heap), first + begin + place, some[place])
                weakest = heap[0]


@numba.njit(nogil=True, cache=True, inline="always")
def _replace_weakest(columns: Array, heap: Array, width: int, column: int, total: float) -> None:
    parent, child = 0, 1
    while child < width:
        if child + 1 < width:
            child += heap[child + 1] < heap[child]
        if heap[child] >= total:
            break
        heap[parent], columns[parent] = heap[child], columns[child]
        parent, child = child, 2 * child + 1
    heap[parent], columns[parent] = total, column


@numba.njit(nogil=True, cache=True)
def upper_gram(matrix: Csr, width: int, gram: Array) -> None:
    """Add the upper triangle of matrix @ matrix.T to `gram`.

    The transpose is filled from the last row up, so it only ever holds the rows that are wanted.
    """
    starts, items, values = matrix
    spans = np.zeros((width, 2), np.uint32)  # Where each column begins, and has been filled to.
    for column in items:
        spans[column, 1] += 1
    filled = 0
    for column in range(width):
        length = spans[column, 1]
        spans[column, 0] = spans[column, 1] = filled
        filled += length
    later_rows, later_values = np.empty(len(items), np.uint32), np.empty(len(items), np.float32)
    for row in range(len(gram) - 1, -1, -1):
        sums = gram[row]
        for entry in range(starts[row], starts[row + 1]):
            column, value = items[entry], values[entry]
            end = spans[column, 1]
            later_rows[end], later_values[end] = row, value
            spans[column, 1] += 1
            for other in range(spans[column, 0], spans[column, 1]):
                sums[later_rows[other]] += value * later_values[other]
