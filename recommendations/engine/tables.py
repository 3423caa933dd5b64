"""The sparse shapes of a model, as views of plain arrays.

SciPy's matrices check and copy on every slice, which would cost more than ranking does.
A "row" is a place in a model's arrays; an "id" is a database key.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Arrays = dict[str, Array]


def locate(keys: Array, wanted: ArrayLike) -> Array:
    """The place of each wanted value among the sorted keys, or -1."""
    values = np.asarray(wanted)
    if not len(keys) or not values.size:
        return np.full(values.shape, -1)
    places = np.minimum(keys.searchsorted(values), len(keys) - 1)
    return np.where(keys[places] == values, places, -1)


def best(scores: Array, count: int) -> Array:
    """The places of the highest scores, best first."""
    losses = -scores
    if count >= len(scores):
        return losses.argsort(kind="stable")
    places = losses.argpartition(count)[:count]
    places.sort()
    return places[losses[places].argsort(kind="stable")]


def totals(places: Array, weights: Array, size: int) -> Array:
    """The weights summed by place. Unlike `bincount`, it gives floats even for no input."""
    return np.bincount(places, weights, size).astype(np.float64, copy=False)


def same_group(first: Array, second: Array) -> Array:
    """(first, second): True where both are in the same group. -1 is no group."""
    return first[:, None] == np.where(second < 0, -2, second)


def run_starts(values: Array) -> Array:
    """True wherever a value differs from the one before."""
    starts = np.ones(len(values), bool)
    starts[1:] = values[1:] != values[:-1]
    return starts


def places_in_runs(values: Array) -> Array:
    """0, 1, 2… along each run of equal values."""
    places = np.arange(len(values))
    return places - np.maximum.accumulate(np.where(run_starts(values), places, 0))


def distinct(rows: Array, size: int) -> tuple[Array, Array]:
    """As `np.unique(rows, return_inverse=True)`, but faster. The rows are below `size`."""
    found = np.sort(rows)
    found = found[run_starts(found)].astype(np.intp)
    places = np.empty(size, np.int32)
    places[found] = np.arange(len(found))
    return found, places.take(rows).astype(np.intp)


def starts_of(rows: Array, size: int) -> Array:
    """Where each row begins in a table of these entries, and where the last one ends."""
    return np.concatenate([[0], np.bincount(rows, minlength=size).cumsum()])


@dataclass(frozen=True, slots=True)
class SparseRows:
    """Rows of any length, laid out as compressed sparse rows."""

    starts: Array
    items: Array
    weights: Array

    @classmethod
    def load(cls, arrays: Mapping[str, Array], name: str) -> Self:
        return cls(arrays[f"{name}_starts"], arrays[f"{name}_items"], arrays[f"{name}_weights"])

    @classmethod
    def of(cls, rows: Array, items: Array, size: int, weights: Array | None = None) -> Self:
        """Group entries by row, keeping their order within each."""
        order = np.argsort(rows, kind="stable")
        values = np.ones(len(rows)) if weights is None else weights[order]
        return cls(starts_of(rows, size), items[order].astype(np.int32), values.astype(np.float32))

    def saved_as(self, name: str) -> Arrays:
        return {
            f"{name}_starts": self.starts,
            f"{name}_items": self.items,
            f"{name}_weights": self.weights,
        }

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, row: int) -> Array:
        return self.items[self.starts[row] : self.starts[row + 1]]

    def entry_rows(self) -> Array:
        return np.repeat(np.arange(len(self)), np.diff(self.starts))

    def transposed(self, size: int) -> Self:
        return self.of(self.items, self.entry_rows(), size, self.weights)

    def entries(self, rows: Array, most: int | None = None) -> tuple[Array, Array]:
        """For every entry of these rows: which of them it belongs to, and its place."""
        begins = self.starts[rows]
        lengths = self.starts[rows + 1] - begins
        if most is not None:
            lengths = np.minimum(lengths, most)
        owners = np.arange(len(rows)).repeat(lengths)
        return owners, np.arange(len(owners)) + (begins + lengths - lengths.cumsum())[owners]

    def combine(self, rows: Array, factors: Array, size: int) -> Array:
        """The weighted sum of these rows, as a dense vector."""
        owners, places = self.entries(rows)
        return totals(self.items[places], self.weights[places] * factors[owners], size)

    def add_to(self, vector: Array, rows: Array, factors: Array) -> None:
        """Add to a float32 vector each row's factor, at each of that row's items."""
        owners, places = self.entries(rows)
        np.add.at(vector, self.items[places], factors[owners])

    def dot(self, rows: Array, vector: Array) -> Array:
        """The product of each of these rows with a dense vector."""
        owners, places = self.entries(rows)
        return totals(owners, self.weights[places] * vector[self.items[places]], len(rows))


@dataclass(frozen=True, slots=True)
class Links:
    """The nearest neighbours of each row, best first, in two (rows, width) arrays.

    Nothing is its own neighbour, so a short list is padded with the row itself at weight 0.
    """

    rows: Array
    weights: Array

    @classmethod
    def load(cls, arrays: Mapping[str, Array], name: str) -> Self:
        return cls(arrays[f"{name}_links"], arrays[f"{name}_link_weights"])

    @classmethod
    def empty(cls, count: int, width: int, first_row: int = 0) -> Self:
        own = np.arange(first_row, first_row + count, dtype=np.int32)
        return cls(own[:, None].repeat(width, 1), np.zeros((count, width), np.float32))

    @classmethod
    def stacked(cls, parts: Sequence[Self]) -> Self:
        return cls(np.vstack([p.rows for p in parts]), np.vstack([p.weights for p in parts]))

    def saved_as(self, name: str) -> Arrays:
        return {f"{name}_links": self.rows, f"{name}_link_weights": self.weights}

    def add_to(self, vector: Array, rows: Array, factors: Array) -> None:
        """Add the weighted sum of these rows' links to a float32 vector."""
        weights = self.weights.take(rows, axis=0) * factors[:, None]
        np.add.at(vector, self.rows.take(rows, axis=0).ravel().astype(np.intp), weights.ravel())

    def between(self, sources: Array, targets: Array) -> Array:
        """The weights of the links, as a (sources, targets) block. Targets must differ."""
        columns = np.zeros(len(self.rows), np.min_scalar_type(len(targets)))
        columns[targets] = np.arange(1, len(targets) + 1)  # 0 is for a link that leads elsewhere.
        found = columns.take(self.rows.take(sources, axis=0).ravel())
        links = (found > 0).nonzero()[0]
        block = np.zeros((len(sources), len(targets)), np.float32)
        cells = links // self.rows.shape[1] * len(targets) + (found.take(links) - 1)
        block.ravel()[cells] = self.weights.take(sources, axis=0).take(links)
        return block
