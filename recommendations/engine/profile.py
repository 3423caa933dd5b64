"""One reader's history, as the methods use it."""

from dataclasses import replace
from functools import cached_property
from typing import Self

import numpy as np

from .inputs import History, Signal
from .interactions import Interactions, rating_values
from .model import Model
from .picks import Reason, ReasonKind
from .tables import Array, best, locate, run_starts

# The weight that a book keeps for each later book. The ranker learns which rates matter.
DECAYS = np.array([0.3, 0.65, 0.85, 0.95, 1.0], np.float32)
LATEST, RECENT, EARLIER, LASTING = 1, 2, 3, 4  # Places in DECAYS.
MOST_SOURCES = 100
VIEW_HALF_LIFE = 2 * 86_400
_REASONS = {
    Signal.RATED: ReasonKind.RATED,
    Signal.BOUGHT: ReasonKind.BOUGHT,
    Signal.BORROWED: ReasonKind.BORROWED,
    Signal.WANTED: ReasonKind.WANTED,
    Signal.READ: ReasonKind.READ,
    Signal.VIEWED: ReasonKind.VIEWED,
}


class Profile:
    def __init__(
        self, model: Model, books: Interactions, reader_id: int = 0, genres: Array | None = None
    ) -> None:
        self.model = model
        self.books = books
        self.reader_id = reader_id
        self.favourite_genres = np.zeros(0, int) if genres is None else genres

    @classmethod
    def of(cls, model: Model, history: History) -> Self:
        activity = history.activity
        books = Interactions.of(activity, np.ones(len(activity.book_ids), int), model.book_ids)
        viewed = books.signals == Signal.VIEWED
        if viewed.any():
            now = np.fmax.reduce(books.times, initial=model.taken_at)
            fading = 0.5 ** (np.nan_to_num(now - books.times) / VIEW_HALF_LIFE)
            strengths = np.where(viewed, books.strengths * fading, books.strengths)
            books = replace(books, strengths=strengths.astype(np.float32))
        if not history.favourite_genre_ids:
            return cls(model, books, history.reader_id)
        genres = locate(model.genre_ids, history.favourite_genre_ids)
        return cls(model, books, history.reader_id, np.unique(genres[genres >= 0]))

    @cached_property
    def values(self) -> Array:
        return rating_values(self.books.strengths, self.model.centring)

    @cached_property
    def recency(self) -> Array:
        """(decays, books): how much of its weight each book keeps at each rate of decay."""
        books = self.books
        # Browsing and dismissing must not age what the reader has really read.
        steps = np.where(books.opened, 1, np.float32(0.2))
        ages = steps[::-1].cumsum()[::-1] - steps
        weights = DECAYS[:, None] ** ages
        if books.in_order.all():
            return weights
        # Books in no meaningful order share the weight that their run has as a whole.
        starts = np.flatnonzero(books.in_order | run_starts(books.in_order))
        lengths = np.diff(starts, append=len(books))
        means = np.add.reduceat(weights, starts, axis=1) / lengths.astype(np.float32)
        return means.repeat(lengths, axis=1)

    @cached_property
    def sources(self) -> Array:
        """The places of the books that say most, oldest first. It bounds a request's work."""
        if len(self.books) <= MOST_SOURCES:
            return np.arange(len(self.books))
        telling = self.recency[EARLIER] + 0.05 * np.abs(self.books.strengths)
        return np.sort(best(telling, MOST_SOURCES))

    def because_of(self, place: int) -> Reason:
        """The reason that names one of the reader's own books, and what they did with it."""
        books = self.books
        book_id, signal = int(self.model.book_ids[books.books[place]]), Signal(books.signals[place])
        if books.strengths[place] <= 0:
            return Reason(ReasonKind.ALSO_LIKED, book_id)
        stars = float(books.stars[place]) if signal == Signal.RATED else None
        return Reason(_REASONS[signal], book_id, stars=stars)
