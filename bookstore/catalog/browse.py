"""The catalogue, filtered and sorted."""

from typing import Any, NamedTuple

import numpy as np
from django.db import models
from numpy.typing import NDArray

from bookstore.catalog.index import current_index
from bookstore.catalog.index.listing import Listing, language_key

# So many average ratings are added to each book's own, so that one 5★ does not top the list.
PRIOR_RATINGS = 10


class Filters(NamedTuple):
    """Ranges include both ends, and leave out books whose year or length is unknown."""

    genre_id: int | None = None
    year_from: int | None = None
    year_to: int | None = None
    pages_from: int | None = None
    pages_to: int | None = None
    language: str = ""
    in_stock: bool = False
    include_hidden: bool = False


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


UNFILTERED = Filters()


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
    """Which of "year", "pages" and "weighed_ratings" any visible book has."""
    return current_index().listing.known


def useful_sorts() -> list[Sort]:
    needs = {Sort.RATING: "weighed_ratings", Sort.NEWEST: "year", Sort.OLDEST: "year"}
    known = known_facts()
    return [sort for sort in Sort if sort not in needs or needs[sort] in known]


def passing(listing: Listing, filters: Filters) -> NDArray[np.bool_]:
    """For each row of the listing, whether the filters let it through."""
    facts = listing.facts
    passes = np.ones(len(listing), bool) if filters.include_hidden else ~facts["hidden"]
    for name, lowest, highest in (
        ("year", filters.year_from, filters.year_to),
        ("pages", filters.pages_from, filters.pages_to),
    ):
        if lowest is not None:
            passes &= facts[name] >= lowest
        if highest is not None:
            passes &= facts[name] <= highest
    if filters.language:
        passes &= facts["language"] == language_key(filters.language)
    if filters.in_stock:
        passes &= facts["in_stock"]
    if filters.genre_id is not None:
        book_ids, genre_ids = listing.genre_links
        in_genre = np.zeros(len(listing) + 1, bool)  # The spare place takes deleted books.
        in_genre[listing.rows_of(book_ids.compress(genre_ids == filters.genre_id))] = True
        passes &= in_genre[:-1]
    return passes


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
