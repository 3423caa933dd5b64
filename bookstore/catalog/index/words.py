"""The word index of the whole catalogue: a large segment, and smaller ones for later changes."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bookstore.catalog.index.segment import Segment, Wanted


@dataclass(frozen=True)
class Words:
    # Oldest first, each with the ids of its books that a later one has replaced.
    segments: tuple[tuple[Segment, NDArray[np.int64]], ...] = ()

    def __contains__(self, term: str) -> bool:
        return any(term in segment.vocabulary for segment, _ in self.segments)

    def with_texts(self, texts: dict[int, str]) -> "Words":
        """Only segments of about the change's size are rebuilt, so there are never many."""
        texts = {book_id: text for book_id, text in texts.items() if text != self._text(book_id)}
        if not texts:
            return self
        kept = list(self.segments)
        while kept and len(kept[-1][0].texts) <= 2 * len(texts):
            texts = kept.pop()[0].texts | texts
        added = Segment(texts)
        kept = [(segment, np.union1d(replaced, added.book_ids)) for segment, replaced in kept]
        return Words((*kept, (added, added.book_ids[:0])))

    def match(
        self, query: list[Wanted], *, forgiving: bool
    ) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
        """Ids and how well each fits. Deleted books may be among them."""
        ids, fits = [np.empty(0, np.int64)], [np.empty(0, np.float32)]
        for segment, replaced in self.segments:
            found, fit = segment.match(query, forgiving=forgiving)
            current = np.isin(found, replaced, invert=True)
            ids.append(found[current])
            fits.append(fit[current])
        return np.concatenate(ids), np.concatenate(fits)

    def _text(self, book_id: int) -> str | None:
        for segment, _ in reversed(self.segments):
            if book_id in segment.texts:
                return segment.texts[book_id]
        return None
