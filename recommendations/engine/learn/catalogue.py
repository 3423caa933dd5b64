"""Authors, genres, keywords and series as tables that can be read from either side."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np

from ..inputs import Books
from ..series import next_volumes
from ..tables import Array, Arrays, SparseRows, run_starts, totals
from .collections import collections
from .dataset import Dataset

LONGEST_KEYWORD = 60  # Every entry of a unicode array is as wide as the longest.
DOUBT = 10  # Readers' worth of belief that a series is read like any other.
SKIPPING_ODDS = 1.35


def _memberships(
    lists: Sequence[Sequence[Any]], kind: type, earlier: tuple[Array, SparseRows] | None
) -> tuple[Array, SparseRows]:
    """The sorted keys, and each book's rows among them, after the books of an earlier table."""
    lists = [list(dict.fromkeys(keys)) for keys in lists]
    every: Array = np.array(list(chain.from_iterable(lists)), kind)
    keys, items = np.unique(every, return_inverse=True)
    lengths = np.array([len(keys) for keys in lists], int)
    if earlier:
        old_keys, old = earlier
        keys, rows = np.unique(np.concatenate([old_keys, keys]), return_inverse=True)
        items = rows[np.concatenate([old.items, items + len(old_keys)])]
        lengths = np.concatenate([np.diff(old.starts), lengths])
    return keys, SparseRows.of(np.arange(len(lengths)).repeat(lengths), items, len(lengths))


def _firsts(table: SparseRows) -> Array:
    firsts = np.append(table.items, -1)[table.starts[:-1]]
    return np.where(np.diff(table.starts) > 0, firsts, -1).astype(np.int32)


def catalogue(books: Books, earlier: Mapping[str, Array] | None = None) -> Arrays:
    """The catalogue's arrays, with these books after those of an earlier model."""
    arrays: Arrays = {
        "book_ids": books.ids,
        "book_years": books.years,
        "book_arrivals": books.arrivals,
        "book_volumes": books.volumes,
        "book_last_volumes": books.last_volumes,
        "book_any_order": books.any_order,
        "book_is_collection": collections(books),
    }
    if earlier:
        arrays = {name: np.concatenate([earlier[name], new]) for name, new in arrays.items()}

    keywords = [[word[:LONGEST_KEYWORD] for word in words] for words in books.keywords]
    series_ids = [[key] if key else [] for key in books.series_ids.tolist()]
    languages = [[code] if code else [] for code in books.languages]
    tables = {}
    for name, keys, lists, kind in (
        ("authors", "author_ids", books.author_ids, int),
        ("genres", "genre_ids", books.genre_ids, int),
        ("keywords", "keyword_names", keywords, str),
        ("series", "series_ids", series_ids, int),
        ("languages", "language_names", languages, str),
    ):
        old = (earlier[keys], SparseRows.load(earlier, name)) if earlier else None
        arrays[keys], tables[name] = _memberships(lists, kind, old)
        arrays |= tables[name].saved_as(name)

    for name, index, keys in (
        ("authors", "books_by_author", "author_ids"),
        ("genres", "books_by_genre", "genre_ids"),
        ("series", "books_by_series", "series_ids"),
    ):
        arrays |= tables[name].transposed(len(arrays[keys])).saved_as(index)
    lead_authors = _firsts(tables["authors"])
    output = np.append(np.diff(arrays["books_by_author_starts"]), 0)
    years = arrays["book_years"]
    dated = years[~np.isnan(years)]
    # Measured from the catalogue's own present, which a few mistyped years cannot move.
    usual, latest = np.percentile(dated, [50, 99]) if len(dated) else (0, 0)
    return arrays | {
        "book_ages": np.log1p((latest - np.nan_to_num(years, nan=usual)).clip(0), dtype=np.float32),
        "book_author_output": np.log1p(output[lead_authors], dtype=np.float32),
        "lead_authors": lead_authors,
        "main_genres": _firsts(tables["genres"]),
        "series_rows": _firsts(tables["series"]),
        "book_languages": _firsts(tables["languages"]),
    }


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


def reading_order(arrays: Mapping[str, Array], any_order_ids: Array) -> Arrays:
    """Which books stand free of their series' order, and which open a series."""
    series, volumes = arrays["series_rows"], arrays["book_volumes"]
    last_volumes = arrays["book_last_volumes"]
    free_series = np.append(np.isin(arrays["series_ids"], any_order_ids), False)
    any_order = (arrays["book_any_order"] & (series >= 0)) | free_series[series]
    ordered = (series >= 0) & ~np.isnan(volumes)
    unread = np.full(len(arrays["series_ids"]), -np.inf, np.float32)
    openers = ~ordered | any_order
    openers[ordered] |= next_volumes(
        series[ordered], volumes[ordered], last_volumes[ordered], unread
    )
    return {"any_order_ids": any_order_ids, "any_order": any_order, "openers": openers}
