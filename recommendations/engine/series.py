"""Which volumes of a series a reader may be offered."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from .inputs import Signal
from .interactions import Interactions
from .tables import Array, same_group, totals

if TYPE_CHECKING:
    from .catalogue import Catalogue

_NONE = np.zeros(0, np.intp)
_SERIES_APART = 1e7  # More than any volume's number.


class Progress(NamedTuple):
    """What the books that one reader has had mean for the others. All but the first are rows."""

    in_order: Array  # A mask: the right place to start or continue its series, or in none.
    continuations: Array = _NONE  # Next in a series that they have begun.
    too_far: Array = _NONE  # After the next volume of a series that they read from its start.
    disliked: Array = _NONE  # In a series that they disliked, or turned down at its start.
    repeats: Array = _NONE  # Holding, or held by, a book that they have had.


def next_volumes(series: Array, first: Array, last: Array, furthest: Array) -> Array:
    """True for the books that come next, of some numbered books that the shop has.

    `first` and `last` are each book's volumes (`last` is NaN unless it is a box set), and
    `furthest[series]` is the furthest volume read, or -inf. A novella (#0.5, #2.5) or a prequel
    (#0) never blocks a whole volume, and opens a series only when nothing else can.
    """
    reached = furthest[series]
    ahead = first > reached
    single = np.isnan(last)

    def earliest(among: Array) -> Array:
        volumes = np.full(len(furthest), np.inf, np.float32)
        np.minimum.at(volumes, series[among], first[among])
        return volumes[series]

    whole = earliest(ahead & (np.floor(first) == first) & (first > 0))
    due = np.where(np.isinf(whole), earliest(ahead), whole)
    novella_on_the_way = single & np.isfinite(reached) & (first < due)
    # A box set stands in only for a volume that the shop lacks on its own.
    stands_in = earliest(ahead & single & (first == due)) != due
    return ahead & (((first == due) & (single | stands_in)) | novella_on_the_way)


def _collections_that_may_hold(catalogue: "Catalogue", rows: Array) -> Array:
    """The collections by these books' authors. Within one series, volume numbers decide."""
    sets, authors = catalogue.collections, catalogue.lead_authors
    by_author = same_group(authors[sets], authors[rows]).ravel().nonzero()[0]
    if not len(by_author):
        return by_author
    sets, books = sets[by_author // len(rows)], rows[by_author % len(rows)]
    series = catalogue.series[sets]
    return sets[
        (series < 0) | (series != catalogue.series[books]) | np.isnan(catalogue.volumes[sets])
    ]


def _held_by(catalogue: "Catalogue", rows: Array) -> Array:
    """What the collections among these books are known to hold."""
    sets = rows[catalogue.arrays["book_is_collection"][rows]]
    return catalogue.contents.items[catalogue.contents.entries(sets)[1]] if len(sets) else _NONE


def _overlapping(catalogue: "Catalogue", rows: Array, read: Array) -> Array:
    """True for each of `rows` that shares a volume with one of `read`. All are in a series."""

    def spans(books: Array) -> tuple[Array, Array]:
        # Laid end to end, all the series are one line of numbers.
        offsets, first = catalogue.series[books] * _SERIES_APART, catalogue.volumes[books]
        return offsets + first, offsets + np.fmax(first, catalogue.last_volumes[books])

    (first, last), (read_first, read_last) = spans(rows), spans(read)
    order = read_first.argsort()
    reach = np.fmax.accumulate(np.concatenate([[-np.inf], read_last[order]]))
    return reach[read_first[order].searchsorted(last, "right")] >= first


def progress(catalogue: "Catalogue", books: Interactions, listed: Array | None) -> Progress:
    """The catalogue already knows each series' opening, so this works out only the series that
    the reader has touched, and those whose opening is no longer listed."""
    opened, their_series = books.opened, catalogue.series[books.books]
    in_series = (opened & (their_series >= 0)).nonzero()[0]
    read, strengths = books.books[in_series], books.strengths[in_series]
    is_touched = np.zeros(len(catalogue.series_ids) + 1, bool)  # The last is for books in none.
    is_touched[their_series[in_series]] = True
    if len(refused := books.books[books.signals == Signal.DISMISSED]):
        refused = refused[(catalogue.volumes[refused] == 1) & ~catalogue.marked_any_order[refused]]
        is_touched[catalogue.series[refused]] = True
    if listed is not None and not listed.all():
        is_touched[catalogue.series[catalogue.openers & ~listed]] = True
    touched = is_touched[:-1].nonzero()[0]
    in_order = catalogue.openers.copy()
    had = books.books[opened]
    by_title = np.concatenate(
        [_collections_that_may_hold(catalogue, had), _held_by(catalogue, had)]
    )
    in_order[by_title] = False
    if not len(touched):
        return Progress(in_order, repeats=by_title)

    series, places = catalogue.books_by_series.entries(touched)
    rows = catalogue.books_by_series.items[places].astype(np.intp)
    if listed is not None:
        kept = listed[rows]
        series, rows = series[kept], rows[kept]
    first = catalogue.volumes[rows]

    read_series = touched.searchsorted(their_series[in_series])
    read_first = catalogue.volumes[read]
    read_last = np.fmax(read_first, catalogue.last_volumes[read])
    furthest = np.full(len(touched), -np.inf, np.float32)
    np.fmax.at(furthest, read_series, read_last)
    begun = np.bincount(read_series, minlength=len(touched)) > 0
    due = next_volumes(series, first, catalogue.last_volumes[rows], furthest)

    # Only staff's mark frees someone who began at the beginning. The model's guess does not.
    from_start = np.bincount(read_series[read_first <= 1], minlength=len(touched)) > 0
    too_far = from_start[series] & (first > furthest[series]) & ~due
    too_far &= ~catalogue.marked_any_order[rows]

    # Disliked on the whole, given up at the furthest volume, or refused at the first.
    disliked = totals(read_series, strengths, len(touched)) < 0
    given_up = (strengths < 0) & (read_last == furthest[read_series])
    disliked[read_series[given_up & ~catalogue.any_order[read]]] = True
    if len(refused):
        disliked |= np.isin(touched, catalogue.series[refused]) & ~begun

    repeats = _overlapping(catalogue, rows, read)
    free = catalogue.any_order[rows] | np.isnan(first)
    in_order[rows] = (free | due) & ~(too_far | repeats | disliked[series])
    in_order[by_title] = False
    return Progress(
        in_order,
        continuations=rows[in_order[rows] & due & begun[series]],
        too_far=rows[too_far],
        disliked=rows[disliked[series]],
        repeats=np.concatenate([by_title, rows[repeats]]),
    )


def holding(catalogue: "Catalogue", seed: int) -> Array:
    """The rows of the box sets and collections that hold a book, or may."""
    collections = _collections_that_may_hold(catalogue, np.array([seed]))
    if (series := catalogue.series[seed]) < 0:
        return collections
    rows, volume = catalogue.books_by_series[series], catalogue.volumes[seed]
    reached = np.fmax(volume, catalogue.last_volumes[seed])
    # Only a box set has a last volume.
    boxed = (catalogue.volumes[rows] <= reached) & (catalogue.last_volumes[rows] >= volume)
    return np.concatenate([collections, rows[boxed]])


def after(catalogue: "Catalogue", seed: int) -> tuple[Array, Array]:
    """The rows that come next after a book and, if it starts its series, those that are too far."""
    series, volume = catalogue.series[seed], catalogue.volumes[seed]
    if series < 0 or np.isnan(volume):
        return _NONE, _NONE
    rows = catalogue.books_by_series[series]
    first, reached = catalogue.volumes[rows], np.fmax(volume, catalogue.last_volumes[[seed]])
    due = next_volumes(np.zeros(len(rows), int), first, catalogue.last_volumes[rows], reached)
    if volume > 1 or catalogue.marked_any_order[seed]:
        return rows[due], _NONE
    return rows[due], rows[(first > reached) & ~due]
