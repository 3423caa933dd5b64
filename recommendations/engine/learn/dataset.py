"""A snapshot's activity in the shapes that the stages share."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from ..inputs import Activity, Signal, Snapshot
from ..interactions import Interactions
from ..sorting import order_by
from ..tables import Array, Arrays, SparseRows, run_starts, starts_of
from .products import Matrix, matrix_of

MOST_APPEARANCES = 1000
LARGEST_BASKET = 50  # Lines on a receipt.


def _without_bulk_orders(activity: Activity) -> Activity:
    """A dealer's order counts as sales, but does not say that its books go together."""
    lines = np.flatnonzero(activity.receipts)
    _, receipts, sizes = np.unique(
        activity.receipts[lines], return_inverse=True, return_counts=True
    )
    if not len(bulk := lines[sizes[receipts] > LARGEST_BASKET]):
        return activity
    kept = np.ones(len(activity.receipts), bool)
    kept[bulk] = False
    return replace(activity, receipts=activity.receipts * kept, in_order=activity.in_order & kept)


@dataclass(frozen=True)
class Dataset:
    """Who had which books. A receipt with no customer counts as an owner of its own."""

    snapshot: Snapshot  # Of its events, only those with a receipt or with no reader.
    books: Interactions

    @classmethod
    def of(cls, snapshot: Snapshot) -> Self:
        activity = _without_bulk_orders(snapshot.activity)
        snapshot = replace(snapshot, activity=activity)
        owners = activity.reader_ids
        if not (known := np.isin(owners, snapshot.readers.ids)).all():
            owners = np.where(known, owners, np.where(owners == 0, -np.abs(activity.receipts), 0))
        books = Interactions.of(activity, owners, snapshot.books.ids)
        telling = books.opened | (books.signals == Signal.WANTED)
        lines = (activity.receipts != 0) | (activity.reader_ids == 0)
        if not lines.all():
            kept = {name: column[lines] for name, column in vars(activity).items()}
            snapshot = replace(snapshot, activity=replace(activity, **kept))
        return cls(snapshot, books if telling.all() else books[telling])

    def without(self, hidden: Array) -> Self:
        return replace(self, books=self.books[~hidden])

    def without_activity(self) -> Self:
        nothing = self.snapshot.activity.where(np.zeros(0, int))
        return self.of(replace(self.snapshot, activity=nothing))

    @property
    def size(self) -> int:
        return len(self.snapshot.books.ids)

    @cached_property
    def owner_ids(self) -> Array:
        return self.books.owners[run_starts(self.books.owners)]

    @cached_property
    def owners(self) -> Array:
        """The owner's row for each interaction."""
        return run_starts(self.books.owners).cumsum(dtype=np.int32) - 1

    @cached_property
    def trust(self) -> Array:
        """Relative to the most trusted, so that a shop of only new accounts still learns."""
        most = self.books.trust.max(initial=1e-9)
        return self.books.trust if most == 1 else self.books.trust / most

    @cached_property
    def histories(self) -> SparseRows:
        starts = starts_of(self.owners, len(self.owner_ids))
        return SparseRows(starts, self.books.books.astype(np.int32), self.books.strengths)

    @cached_property
    def steps_from_end(self) -> Array:
        """0 for each owner's latest book, 1 for the one before…"""
        starts = self.histories.starts.astype(np.int32)
        return (starts[1:] - 1).repeat(np.diff(starts)) - np.arange(len(self.books), dtype=np.int32)

    @cached_property
    def appearances(self) -> SparseRows:
        """A sample of each book's places in the histories, weighted 1 where order has meaning."""
        random = np.random.default_rng(0)
        places = random.permutation(np.flatnonzero(random.random(len(self.books)) < self.trust))
        places = places[order_by(self.books.books[places])]
        counts = np.bincount(self.books.books[places], minlength=self.size)
        every = SparseRows(np.append(0, counts.cumsum()), places, places)
        books, entries = every.entries(np.arange(self.size), MOST_APPEARANCES)
        places = places[entries].astype(np.int32)
        in_order = self.books.in_order[places].astype(np.float32)
        return SparseRows(starts_of(books, self.size), places, in_order)

    @cached_property
    def reach(self) -> tuple[Array, Array]:
        """For each of the appearances, how many books come before and after it in its history."""
        places, starts = self.appearances.items, self.histories.starts.astype(np.int32)
        owners = self.owners[places]
        return places - starts[owners], starts[1:][owners] - places - 1

    def around(self, centres: Array, steps: Array) -> tuple[Array, Array]:
        """The places at these steps from each centre, and whether each is in the same history."""
        wanted = centres[:, None] + steps
        owners, starts = self.owners[centres], self.histories.starts
        places = wanted.clip(starts[owners, None], starts[owners + 1, None] - 1)
        return places, places == wanted

    def matrix(self, values: Array, by_trust: bool = True) -> Matrix:
        """(owners, books), from a value for each interaction."""
        if by_trust:  # The root, since every use multiplies two of an owner's values.
            values = values * np.sqrt(self.trust)
        table = SparseRows(self.histories.starts, self.histories.items, values.astype(np.float32))
        matrix = matrix_of(table, self.size)
        matrix.eliminate_zeros()
        return matrix

    def saved(self) -> Arrays:
        return {
            "owner_ids": self.owner_ids,
            "history_owners": self.owners,
            "history_stars": self.books.stars.astype(np.float16),
            **self.histories.saved_as("histories"),
            **self.appearances.saved_as("appearances"),
        }
