"""The catalogue as it is now, in the engine's shapes: what the model saw may be out of date."""

import threading
import time
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bookstore.catalog.audiences import Audience, AudienceSource, audience_of_ages
from bookstore.catalog.filters import UNFILTERED, Filters, Mask, passing
from bookstore.catalog.index import current_index
from bookstore.catalog.index.listing import Listing
from bookstore.catalog.models import Book
from bookstore.core.models import Revision
from bookstore.core.revisions import current_revisions
from recommendations.engine.catalogue import Catalogue
from recommendations.engine.interactions import NEUTRAL_STARS
from recommendations.engine.rules import Audiences
from recommendations.live import OpenModel
from recommendations.snapshot.books import read_books

# While a large import runs, the books that no model knows are read less often: every 100 s at
# 100,000. Hidden books, stock and filters are never behind.
BOOKS_PER_SECOND_OF_DELAY = 1000
FILTERS_KEPT = 32
FEWEST_YOUNG = 50  # With fewer books for the young, a mere doubt would leave a book's page bare.


def catalogue_revision() -> int:
    return current_revisions()[Revision.Topic.CATALOGUE]


def masks(
    catalogue: Catalogue, filters: Filters, exclude: Collection[int]
) -> tuple[Mask, Mask, Audiences]:
    """Over the catalogue: the books that pass, those not hidden or gone, and their audiences."""
    kept = _masks(catalogue, catalogue_revision())
    allowed = kept.passing(filters)
    if exclude:
        allowed = allowed & ~catalogue.mask(catalogue.rows_of(list(exclude)))
    return allowed, kept.passing(UNFILTERED), kept.audiences


def written_for(catalogue: Catalogue, age: int | None) -> NDArray[np.int8] | None:
    """1 for the books of that age's own band, and -1 for children's books if it is an adult's."""
    if age is None:
        return None
    masks, band = _masks(catalogue, catalogue_revision()), audience_of_ages(age, age)
    right = masks.of_band(band).view(np.int8)
    return right - masks.audiences.children if band == Audience.ADULT else right


def popularity_if_liked(catalogue: Catalogue) -> NDArray[np.float32]:
    """A book that its readers rate below the middle is well known, but is no recommendation."""
    listing = current_index().listing
    facts = listing.facts
    liked = facts["weighed_stars"] >= NEUTRAL_STARS * facts["weighed_ratings"]
    return np.append(facts["popularity"] * liked, 0)[listing.rows_of(catalogue.book_ids)]


class _Masks:
    def __init__(self, catalogue: Catalogue) -> None:
        listing = current_index().listing
        rows = listing.rows_of(catalogue.book_ids)

        def here(listed: Mask) -> Mask:
            # A deleted book's row is -1, which reads the False at the end.
            mask = np.append(listed, False)[rows]
            mask.flags.writeable = False  # Requests share it.
            return mask

        self.passing = lru_cache(FILTERS_KEPT)(lambda filters: here(passing(listing, filters)))
        self.of_band = lru_cache(lambda band: here(listing.for_audience(band)))
        self.audiences = Audiences(*map(here, _audiences(listing)))


def _audiences(listing: Listing) -> Audiences:
    erotica = listing.facts["erotica"]
    young = listing.for_children | (listing.for_audience(Audience.TEEN) & ~erotica)
    inferred = listing.facts["audience_source"] == AudienceSource.INFERRED.encode()
    # Inference takes many books for older children to be for teenagers.
    perhaps = inferred & listing.for_audience("", Audience.TEEN) & (young.sum() >= FEWEST_YOUNG)
    adults = listing.for_audience(Audience.ADULT) | erotica
    return Audiences(listing.for_children, perhaps, young, adults)


@lru_cache(maxsize=2)  # The model's, and the one with newer books.
def _masks(catalogue: Catalogue, revision: int) -> _Masks:
    return _Masks(catalogue)


class _Kept(NamedTuple):
    catalogue: Catalogue
    model: OpenModel | None
    revision: int
    good_until: float


_kept: list[_Kept] = []
_reading = threading.Lock()


def with_newer_books(model: OpenModel | None) -> Catalogue:
    """The model's books and those added since; with no model, every book."""
    revision = catalogue_revision()
    with _reading:
        for kept in _kept:
            current = kept.revision == revision or time.monotonic() < kept.good_until
            if current and kept.model is model:
                return kept.catalogue
        newer = Book.objects.filter(pk__gt=model.last_book_id if model else 0)
        books = read_books(newer, with_text=False)
        catalogue = Catalogue.of(books, model.engine.arrays if model else None)
        good_until = time.monotonic() + len(books.ids) // BOOKS_PER_SECOND_OF_DELAY
        _kept[:] = [_Kept(catalogue, model, revision, good_until)]
        return catalogue
