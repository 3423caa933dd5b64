"""The catalogue, filtered and sorted."""

from typing import Any, NamedTuple

import numpy as np
from django.db import models
from numpy.typing import NDArray

from bookstore.catalog.filters import UNFILTERED, Filters, passing
from bookstore.catalog.index import current_index
from bookstore.catalog.index.listing import Listing

# So many average ratings are added to each book's own, so that one 5★ does not top the list.
PRIOR_RATINGS = 10


class Sort(models.TextChoices):
    POPULAR = "popular", "Most popular"
    RATING = "rating", "Best rated"
    NEWEST = "newest", "Newest"
    OLDEST = "oldest", "Oldest"
    TITLE = "title", "Title"


class Scores(NamedTuple):
    """An order of the caller's own, highest first. Books that it leaves out come last."""

    book_ids: NDArray[np.int64]
    values: NDArray[np.floating]


class Found(NamedTuple):
    ids: list[int]  # Of the page asked for.
    total: int


def browse_books(
    filters: Filters = UNFILTERED,
    *,
    sort: Sort | Scores = Sort.POPULAR,
    offset: int = 0,
    limit: int = 20,
) -> Found:
    listing = current_index().listing
    return sorted_page(listing, passing(listing, filters), sort, offset, limit)


def languages() -> list[str]:
    """The codes, without regions, of the languages that visible books are in."""
    return current_index().listing.languages


def known_facts() -> frozenset[str]:
    """Which of "year", "pages", "price" and "weighed_ratings" any visible book has."""
    return current_index().listing.known


def useful_sorts() -> list[Sort]:
    needs = {Sort.RATING: "weighed_ratings", Sort.NEWEST: "year", Sort.OLDEST: "year"}
    known = known_facts()
    return [sort for sort in Sort if sort not in needs or needs[sort] in known]


def sorted_page(
    listing: Listing, chosen: NDArray[np.bool_], sort: Sort | Scores, offset: int, limit: int
) -> Found:
    if isinstance(sort, Scores):
        scores = sort.values
        if not np.array_equal(sort.book_ids, listing.ids):
            scores = np.full(len(listing) + 1, -np.inf)  # The spare place takes deleted books.
            scores[listing.rows_of(sort.book_ids)] = sort.values
        rows = np.flatnonzero(chosen)
        return best_page(listing, rows, scores[rows], offset, limit)
    if sort not in listing.orders:
        listing.orders[sort] = np.lexsort((-listing.popularity, _sort_key(listing, Sort(sort))))
    order = listing.orders[sort]
    rows = order[chosen[order]]
    return Found(listing.ids[rows[offset : offset + limit]].tolist(), len(rows))


def best_page(
    listing: Listing, rows: NDArray[np.intp], scores: NDArray[Any], offset: int, limit: int
) -> Found:
    """Ties go to the older book, so that pages neither repeat nor skip one."""
    total, end = len(rows), offset + limit
    if end < total:
        in_reach = scores >= np.partition(scores, total - end - 1)[total - end - 1]
        rows, scores = rows[in_reach], scores[in_reach]
    return Found(listing.ids[rows[np.lexsort((rows, -scores))[offset:end]]].tolist(), total)


def _sort_key(listing: Listing, sort: Sort) -> NDArray[Any]:
    """Lowest first, and NaN last."""
    facts = listing.facts
    match sort:
        case Sort.POPULAR:
            return -listing.popularity
        case Sort.RATING:
            stars, count = facts["weighed_stars"], facts["weighed_ratings"]
            average = stars.sum() / (count.sum() or 1)
            return -((stars + PRIOR_RATINGS * average) / (count + PRIOR_RATINGS)) * (count > 0)
        case Sort.NEWEST:
            return -facts["year"]
        case Sort.OLDEST:
            return facts["year"]
        case Sort.TITLE:
            return facts["search_text"]
