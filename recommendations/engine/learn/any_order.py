"""The guess at which series can be entered midway."""

from collections.abc import Mapping

import numpy as np

from ..tables import Array, run_starts, totals
from .dataset import Dataset

DOUBT = 10  # Readers' worth of belief that a series is read like any other.
SKIPPING_ODDS = 1.35


def series_read_in_any_order(arrays: Mapping[str, Array], data: Dataset) -> Array:
    """The ids of the series that most readers enter midway and then skip about in, like Poirot."""
    series, volumes = arrays["series_rows"], arrays["book_volumes"]
    count = len(arrays["series_ids"])
    whole = (series >= 0) & (volumes % 1 == 0) & (volumes > 0)
    whole &= np.isnan(arrays["book_last_volumes"])
    # Number the volumes that the shop has, so that gaps in its stock do not look like skipping.
    stock, numbers = np.unique(series[whole] * 1e6 + volumes[whole], return_inverse=True)
    stock_series = (stock // 1e6).astype(int)
    number = np.zeros(data.size, int)
    number[whole] = numbers

    reads = data.books.opened & (data.books.owners > 0) & whole[data.books.books]
    keys = np.sort(data.owners[reads].astype(int) * len(stock) + number[data.books.books[reads]])
    keys = keys[run_starts(keys)]  # Many times faster than np.unique, which hashes.
    read = keys % max(len(stock), 1)
    later = ~run_starts(stock_series)[read]
    skipped = later & (np.diff(keys, prepend=-2) != 1)
    begins = run_starts(keys // max(len(stock), 1) * count + stock_series[read])
    goes_on = later & (begins | ~np.roll(later, 1))  # Each reader's first book past the opening.

    def shares(part: Array, whole: Array) -> tuple[Array, float]:
        """For each series, drawn toward the share that is usual in the shop, and that share."""
        usual = part.sum() / max(whole.sum(), 1)
        parts, wholes = (totals(stock_series[read], mask, count) for mask in (part, whole))
        return (parts + DOUBT * usual) / (wholes + DOUBT), usual

    late_starts, _ = shares(begins & later, goes_on)
    skips, usual = shares(skipped, later)
    # Where a shop sees little of anyone's reading, every series seems to be skipped through.
    free = (late_starts > 0.5) & (skips * (1 - usual) > SKIPPING_ODDS * usual * (1 - skips))
    return arrays["series_ids"][free]
