"""Which volumes of a series a reader may be offered."""

import numpy as np

from .interactions import Interactions
from .model import Model
from .tables import Array, same_group, totals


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


def collections_that_may_hold(model: Model, rows: Array) -> Array:
    """The collections by these books' authors. Within one series, the volume numbers decide."""
    sets = model.collections
    by_author = same_group(model.lead_authors[sets], model.lead_authors[rows]).ravel().nonzero()[0]
    if not len(by_author):
        return by_author
    sets, books = sets[by_author // len(rows)], rows[by_author % len(rows)]
    series = model.series[sets]
    return sets[(series < 0) | (series != model.series[books])]


def offerable(model: Model, books: Interactions, listed: Array | None) -> tuple[Array, Array]:
    """A mask of the books that series order permits, and the rows that continue a series.

    The model already knows each series' opening, so only the series that this reader has
    begun, or whose opening is no longer listed, are worked out here.
    """
    opened = books.opened
    in_series = (opened & (model.series[books.books] >= 0)).nonzero()[0]
    read, strengths = books.books[in_series], books.strengths[in_series]
    is_touched = np.zeros(len(model.series_ids) + 1, bool)  # The last is for books in none.
    is_touched[model.series[read]] = True
    if listed is not None and not listed.all():
        is_touched[model.series[model.openers & ~listed]] = True
    touched = is_touched[:-1].nonzero()[0]
    permitted = model.openers.copy()
    repeats = collections_that_may_hold(model, books.books[opened])
    permitted[repeats] = False
    if not len(touched):
        return permitted, touched

    series, places = model.books_by_series.entries(touched)
    rows = model.books_by_series.items[places].astype(np.intp)
    if listed is not None:
        kept = listed[rows]
        series, rows = series[kept], rows[kept]
    first, last = model.volumes[rows], model.last_volumes[rows]

    read_series = touched.searchsorted(model.series[read])
    read_first = model.volumes[read]
    read_last = np.fmax(read_first, model.last_volumes[read])
    furthest = np.full(len(touched), -np.inf, np.float32)
    np.fmax.at(furthest, read_series, read_last)

    any_order = model.any_order[rows]
    free = any_order | np.isnan(first)
    due = next_volumes(series, first, last, furthest)
    if len(check := any_order.nonzero()[0]):
        free[check] &= ~(
            (series[check, None] == read_series)
            & (first[check, None] <= read_last)
            & (np.fmax(first, last)[check, None] >= read_first)
        ).any(1)

    # Disliked on the whole, or given up at the furthest volume.
    disliked = totals(read_series, strengths, len(touched)) < 0
    given_up = (strengths < 0) & (read_last == furthest[read_series])
    disliked[read_series[given_up & ~model.any_order[read]]] = True

    permitted[rows] = (free | due) & ~disliked[series]
    permitted[repeats] = False
    begun = np.bincount(read_series, minlength=len(touched)) > 0
    return permitted, rows[permitted[rows] & due & begun[series]]


def offerable_beside(model: Model, seed: int, permitted: Array) -> Array:
    """The same mask for a book's own page, where its series may also go on from that book."""
    permitted = permitted.copy()
    permitted[collections_that_may_hold(model, np.array([seed]))] = False
    series = model.series[seed]
    if series < 0 or np.isnan(model.volumes[seed]):
        return permitted
    rows = model.books_by_series[series]
    first, last = model.volumes[rows], model.last_volumes[rows]
    reached = np.fmax(model.volumes[[seed]], model.last_volumes[[seed]])
    permitted[rows[next_volumes(np.zeros(len(rows), int), first, last, reached)]] = True
    holds_it = (first <= reached) & (last >= model.volumes[seed])  # Only a box set has a `last`.
    permitted[rows[holds_it]] = False
    return permitted
