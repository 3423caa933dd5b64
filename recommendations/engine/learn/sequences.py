"""Books that people read close together in time, which says more than sharing a reader."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ..tables import Array, Links, Table, starts_of, totals
from .dataset import Dataset
from .products import matrix_of, top_products

SHRINKAGE = 5
# The powers of its own and of its neighbour's readership that a count is divided by.
OWN_FAME, OTHER_FAME = 0.7, 0.35
BLOCK = 4_000_000  # Pairs of books held at once.


@dataclass(frozen=True)
class Window:
    """The steps from a book to those that count as near it, and the weight of each."""

    steps: Array
    weights: Array

    @classmethod
    def reaching(cls, back: int, ahead: int, fading: float) -> "Window":
        steps = np.r_[-back:0, 1 : ahead + 1].astype(np.int32)
        weights = np.exp(-np.abs(steps) / fading) * np.where(steps < 0, 0.5, 1)
        return cls(steps, weights.astype(np.float32))


NEARBY = Window.reaching(24, 32, fading=20)
AFTER = Window.reaching(0, 8, fading=4)


def books_within(data: Dataset, window: Window, width: int) -> Links:
    books, sample = data.books, data.appearances
    counts = totals(books.books, data.trust * books.in_order, data.size)
    sampled = totals(sample.entry_rows(), sample.weights, data.size)
    row_scale = (counts + SHRINKAGE) ** -OWN_FAME * counts / np.maximum(sampled, 1)
    scale = ((counts + SHRINKAGE) ** -OTHER_FAME).astype(np.float32)
    columns = sparse.diags_array(scale, format="csr", shape=(data.size, data.size))
    links = Links.empty(data.size, width)
    cuts = np.flatnonzero(np.diff(sample.starts[:-1] * len(window.steps) // BLOCK)) + 1
    for rows in np.split(np.arange(data.size), cuts) if len(books) else ():
        sources, entries = sample.entries(rows)
        places, inside = data.around(sample.items[entries], window.steps)
        inside &= books.in_order.take(places)
        factors = (row_scale[rows][sources] * sample.weights[entries]).astype(np.float32)
        weights = (inside * window.weights * factors[:, None]).ravel()
        starts = starts_of(sources, len(rows)) * len(window.steps)
        pairs = Table(starts, data.histories.items.take(places).ravel(), weights)
        found = top_products(matrix_of(pairs, data.size), columns, width, int(rows[0]))
        links.rows[rows], links.weights[rows] = found.rows, found.weights
    return links
