"""What the shop as a whole, and each group of its readers, likes and buys."""

from datetime import UTC, datetime

import numpy as np

from ..inputs import Signal
from ..methods.popular import age_group, region_group
from ..options import Options
from ..tables import Array, Arrays, SparseRows, best, locate, places_in_runs, totals
from .dataset import Dataset

RATED_SHARE = 0.25  # With fewer ratings than this among its activity, a shop ranks by sales.
GROUP_BOOKS = 1000
LATEST_DECAY = 0.9
TRENDING_HALF_LIVES = 13
CURRENT_HALF_LIVES = 4
SEASONS = (60, 365)  # Half-lives in days, slower than that of trending.


def weighted_average(sums: Array, counts: Array, mean: float, prior: float) -> Array:
    """(v·R + m·C) / (v + m), or C for a book that nobody has rated."""
    return mean + (sums - counts * mean) / np.maximum(counts + prior, 1e-9)


def _star_biases(data: Dataset, authors: Array, mean: float) -> Array:
    """How far each book is rated above the mean, allowing for who rated it.

    A book with few ratings leans on those of its author's other books.
    """
    rated = ~np.isnan(data.books.stars)
    books, owners, gaps = (
        data.books.books[rated],
        data.owners[rated],
        data.books.stars[rated] - mean,
    )
    weights = data.trust[rated]
    counts = totals(books, weights, data.size)
    owner_counts = np.bincount(owners, minlength=len(data.owner_ids))
    biases, authors = np.zeros(data.size), authors + 1
    for _ in range(3):
        generosity = totals(owners, gaps - biases[books], len(owner_counts)) / (owner_counts + 4)
        sums = totals(books, (gaps - generosity[owners]) * weights, data.size)
        say = 1 / (1 + counts / 12)
        by_author = totals(authors, sums * say, 1) / (totals(authors, counts * say, 1) + 12)
        by_author[0] = 0
        biases = (sums + 12 * by_author[authors]) / (counts + 12)
    return biases


def _by_date(data: Dataset, options: Options) -> Arrays:
    """Dated activity, halved for every half-life of its age. Each reader counts once a book.

    Age runs from the latest event, so that last year's export still shows what was moving then.
    `trending_is_current` says whether that event is recent enough to speak of "now".
    """
    snapshot, activity = data.snapshot, data.snapshot.activity
    loose, loose_books = _loose_sales(data)
    liked = (data.books.strengths > 0) & ~np.isnan(data.books.times)
    books = np.concatenate([data.books.books[liked], loose_books])
    times = np.concatenate([data.books.times[liked], activity.times[loose]])
    trust = np.concatenate([data.trust[liked], np.ones(len(loose))])
    days = (snapshot.taken_at - times) / 86_400
    dated = days > -2  # Further ahead than any time zone is a mistyped date.
    ages = days[dated] / options.trending_half_life_days
    latest = ages.min(initial=np.inf)
    weights = trust[dated] * 0.5 ** (ages - latest) * (ages - latest < TRENDING_HALF_LIVES)
    days = (ages - latest) * options.trending_half_life_days
    slower = (totals(books[dated], trust[dated] * 0.5 ** (days / n), data.size) for n in SEASONS)
    return {
        "book_trending": totals(books[dated], weights, data.size).astype(np.float32),
        "trending_is_current": np.array([latest < CURRENT_HALF_LIVES]),
        "book_season_log_popularity": np.log1p(np.column_stack([*slower]), dtype=np.float32),
        "latest_activity": np.array([times[dated].max(initial=0)]),
    }


def _expected(takers: Array, lead_authors: Array) -> Array:
    """The log popularity that each book has or, if nobody has read it, may be expected to reach.

    That is what its author's read books have, times the chance that it is new and not just
    unwanted, which is high only in a shop that sells nearly all that it lists.
    """
    read, levels, authors = takers > 0, np.log1p(takers), lead_authors + 1
    if not read.any():
        return levels
    own = read * (lead_authors >= 0)
    sums, counts = totals(authors, levels * own, 1), totals(authors, own, 1)
    by_author = (sums + levels[read].mean()) / (counts + 1)
    return np.where(read, levels, by_author[authors] * read.mean() ** 2)


def _loose_sales(data: Dataset) -> tuple[Array, Array]:
    """The events with neither a customer nor a receipt, and their books."""
    activity = data.snapshot.activity
    loose = np.flatnonzero((activity.reader_ids == 0) & (activity.receipts == 0))
    loose = loose[np.isin(activity.signals[loose], (Signal.BOUGHT, Signal.BORROWED))]
    books = locate(data.snapshot.books.ids, activity.book_ids[loose])
    return loose[books >= 0], books[books >= 0]


class _Scorer:
    """Popularity among any part of the shop's interactions."""

    def __init__(self, data: Dataset, options: Options, loose_sales: int) -> None:
        self.data, self.prior = data, options.prior_ratings
        rated = ~np.isnan(data.books.stars)
        stars, weights = data.books.stars[rated], data.trust[rated].astype(np.float64)
        self.mean = float(stars @ weights / weights.sum()) if weights.any() else np.nan
        self.by_stars = weights.sum() > RATED_SHARE * (
            data.trust[data.books.opened].sum() + loose_sales
        )

    def tally(self, places: Array, books: Array, size: int) -> tuple[Array, Array, Array]:
        """Each book's stars, ratings and readers among these interactions, weighed by trust."""
        stars, trust = self.data.books.stars[places], self.data.trust[places]
        return (
            totals(books, np.nan_to_num(stars) * trust, size),
            totals(books, ~np.isnan(stars) * trust, size),
            totals(books, trust, size),
        )

    def scores(self, sums: Array, ratings: Array, takers: Array) -> Array:
        if np.isnan(self.mean):
            return takers
        prior = max(np.percentile(ratings, 95), 10) if self.prior is None else self.prior
        average = weighted_average(sums, ratings, self.mean, prior)
        if not self.by_stars:
            return takers * average / self.mean
        # The catalogue's mean is no recommendation for a book that nobody trusted has read.
        return average * np.minimum(takers, 1)


def _by_group(data: Dataset, scorer: _Scorer, options: Options) -> Arrays:
    """The best books of each age band and region, of those that enough of its readers had."""
    readers, year = data.snapshot.readers, datetime.fromtimestamp(data.snapshot.taken_at, UTC).year
    owners = locate(readers.ids, data.owner_ids)
    found: dict[str, tuple[Array, Array]] = {}
    for labels in (
        [age_group(born, year) for born in readers.birth_years.tolist()],
        [region_group(region) for region in readers.regions],
    ):
        if not any(labels):
            continue
        names, groups = np.unique([*labels, ""], return_inverse=True)  # Receipts, -1, get "".
        groups = groups[owners][data.owners]
        places = np.flatnonzero((groups > 0) & data.books.opened)
        members = SparseRows.of(groups[places], places, len(names))
        for group in np.flatnonzero(np.diff(members.starts) >= options.smallest_group).tolist():
            rows, books = np.unique(data.books.books[members[group]], return_inverse=True)
            tally = scorer.tally(members[group], books, len(rows))
            liked = totals(books, data.books.strengths[members[group]], len(rows)) > 0
            scores = scorer.scores(*tally) * (liked & (tally[2] >= options.smallest_group))
            top = best(scores, min(GROUP_BOOKS, int(np.count_nonzero(scores))))
            if len(top):
                found[str(names[group])] = rows[top], scores[top]
    lists = [found[name] for name in sorted(found)]
    table = SparseRows(
        np.cumsum([0, *(len(rows) for rows, _ in lists)]),
        np.concatenate([np.zeros(0, int), *(rows for rows, _ in lists)]),
        np.concatenate([np.zeros(0), *(scores for _, scores in lists)]),
    )
    return {"group_names": np.array(sorted(found), str), **table.saved_as("popular_by_group")}


def popularity(data: Dataset, arrays: Arrays, options: Options) -> Arrays:
    lead_authors = arrays["lead_authors"]
    books, loose = data.books, _loose_sales(data)[1]
    scorer = _Scorer(data, options, len(loose))
    opened = np.flatnonzero(books.opened)
    sums, ratings, takers = scorer.tally(opened, books.books[opened], data.size)
    takers += np.bincount(loose, minlength=data.size)
    latest = totals(books.books, data.trust * LATEST_DECAY**data.steps_from_end, data.size)
    steps = np.log1p(places_in_runs(data.owners))
    steps -= steps.mean() if len(steps) else 0
    by_author = totals(lead_authors + 1, takers, 1)[lead_authors + 1]
    by_book = {
        "book_author_shares": takers / (by_author + 1) * (lead_authors >= 0),
        "book_lateness": totals(books.books, steps * data.trust, data.size) / (takers + 4),
        "book_popularity": scorer.scores(sums, ratings, takers),
        "book_log_popularity": np.log1p(takers),
        "book_latest_log_popularity": np.log1p(latest),
        "book_expected_log_popularity": _expected(takers, lead_authors),
        "book_rating_counts": ratings,
        "book_average_stars": sums / np.maximum(ratings, 1e-9),
        "book_star_biases": _star_biases(data, lead_authors, scorer.mean),
    }
    return {
        "mean_stars": np.array([scorer.mean]),
        **_by_date(data, options),
        "ranks_by_stars": np.array([scorer.by_stars]),
        **{name: values.astype(np.float32) for name, values in by_book.items()},
        **_by_group(data, scorer, options),
    }
