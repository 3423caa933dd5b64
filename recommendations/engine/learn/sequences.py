"""Books that people read close together in time, which says more than sharing a reader."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..blocks import Pending, start_blocks
from ..tables import Array, Arrays, Links, SparseRows, totals
from . import products
from .dataset import Dataset
from .products import Matrix, cuts, joined

SHRINKAGE = 5
# The powers of its own and of its neighbour's readership that a count is divided by.
OWN_POWER, OTHER_POWER = 0.7, 0.35
APPEARANCES_AT_ONCE = 10_000
PAIRS_IN_A_BLOCK = 15_000_000


@dataclass(frozen=True)
class Window:
    """How many steps from a book count as near it, and how fast their weight fades."""

    back: int
    ahead: int
    fading: float

    def weights(self) -> Array:
        """(back + 1, ahead + 1, steps): by how far the history goes on, each way."""
        steps = np.arange(-self.back, self.ahead + 1)
        weights = np.exp(-np.abs(steps) / self.fading) * np.where(steps < 0, 0.5, steps > 0)
        before, after = np.ogrid[: self.back + 1, : self.ahead + 1]
        inside = (steps >= -before[..., None]) & (steps <= after[..., None])
        return (weights * inside).astype(np.float32)


NEARBY = Window(24, 32, fading=20)
AFTER = Window(0, 8, fading=4)


def books_within(data: Dataset, window: Window, width: int) -> Pending[Links]:
    """The product of (books, appearances) and (appearances, the books in a window of each)."""
    books, sample = data.books, data.appearances
    if not len(sample.items):
        return lambda: Links.empty(data.size, width)
    counts = totals(books.books, data.trust * books.in_order, data.size)
    sources = sample.entry_rows()
    sampled = totals(sources, sample.weights, data.size)
    own_scale = (counts + SHRINKAGE) ** -OWN_POWER * counts / np.maximum(sampled, 1)
    other_scale = ((counts + SHRINKAGE) ** -OTHER_POWER).astype(np.float32)
    margins = window.back, window.ahead
    factors = own_scale.astype(np.float32)[sources] * sample.weights
    given = {
        **SparseRows(sample.starts, sample.items, factors).saved_as("sample"),
        "before": np.minimum(data.reach[0], window.back).astype(np.uint8),
        "after": np.minimum(data.reach[1], window.ahead).astype(np.uint8),
        "books": np.pad(data.histories.items, margins),
        "worth": np.pad(other_scale[books.books] * books.in_order, margins),
        "weights": window.weights(),
        "cuts": cuts(np.diff(sample.starts) * sum(margins) + 20 * width, PAIRS_IN_A_BLOCK),
        "width": np.array(width),
    }
    blocks = start_blocks(books_within_block, given, len(given["cuts"]) - 1)
    return lambda: joined(blocks())


def books_within_block(given: Arrays, number: int) -> Arrays:
    begin, end = given["cuts"][number : number + 2]
    appearances = np.diff(given["sample_starts"][begin : end + 1])
    runs = pairwise(begin + cuts(appearances, APPEARANCES_AT_ONCE))
    return joined([_near(given, *run).saved_as("found") for run in runs]).saved_as("found")


def _near(given: Arrays, begin: int, end: int) -> Links:
    sample, steps = SparseRows.load(given, "sample"), given["weights"].shape[2]
    starts, size = sample.starts[begin : end + 1], len(sample)
    own, count = slice(starts[0], starts[-1]), starts[-1] - starts[0]
    books, worth = (
        sliding_window_view(given[name], steps)[sample.items[own]] for name in ("books", "worth")
    )
    worth *= given["weights"][given["before"][own], given["after"][own]]
    numbers = np.arange(count + 1, dtype=np.int32)
    left = Matrix((sample.weights[own], numbers[:-1], starts - starts[0]), (end - begin, count))
    right = Matrix((worth.ravel(), books.ravel(), numbers * steps), (count, size))
    is_small = size**2 <= products.DENSE_CELLS
    best_of = products.best_of_small_product if is_small else products.best_of_product
    return best_of(left, right, int(given["width"]), begin)
