"""Books that people read close together in time, which says more than sharing a reader."""

import numpy as np
from scipy import sparse

from ..tables import Array, Links, Table, starts_of, totals
from .dataset import Dataset
from .products import matrix_of, top_products

WINDOW = 20
NEARNESS = (np.arange(1, WINDOW + 1) ** -0.6).astype(np.float32)
SHRINKAGE = 5
BLOCK = 10_000_000  # Pairs of books held at once.


def nearby_books(data: Dataset, direction: int, width: int) -> Links:
    """The books read soon after each book (direction 1), or soon before it (-1)."""
    books, sample = data.books, data.appearances
    counts = np.bincount(books.books[books.in_order], minlength=data.size)
    scale = ((counts + SHRINKAGE) ** -0.5).astype(np.float32)
    sampled = totals(sample.entry_rows(), sample.weights, data.size)
    row_scale = (scale * counts / np.maximum(sampled, 1)).astype(np.float32)
    columns = sparse.diags_array(scale, format="csr", shape=(data.size, data.size))
    links = Links.empty(data.size, width)
    cuts = np.flatnonzero(np.diff(sample.starts[:-1] * WINDOW // BLOCK)) + 1
    for rows in np.split(np.arange(data.size), cuts) if len(books) else ():
        sources, entries = sample.entries(rows)
        places, weights = windows(data, sample.items[entries], direction)
        weights *= (row_scale[rows][sources] * sample.weights[entries])[:, None]
        starts = starts_of(sources, len(rows)) * WINDOW
        pairs = Table(starts, data.histories.items[places].ravel(), weights.ravel())
        found = top_products(matrix_of(pairs, data.size), columns, width, int(rows[0]))
        links.rows[rows], links.weights[rows] = found.rows, found.weights
    return links


def windows(data: Dataset, centres: Array, direction: int) -> tuple[Array, Array]:
    """The places beside each centre, and weights that are 0 outside the same ordered history."""
    wanted = centres[:, None] + direction * np.arange(1, WINDOW + 1, dtype=np.int32)
    owners = data.owners[centres]
    starts = data.histories.starts
    places = wanted.clip(starts[owners, None], starts[owners + 1, None] - 1)
    return places, NEARNESS * ((places == wanted) & data.books.in_order[places])
