"""The books with their authors, genres and series, as arrays: all that the shelf rules need."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .collections import collections, contents, study_guides
from .inputs import Books
from .series import next_volumes
from .tables import Array, Arrays, SparseRows, locate

LONGEST_KEYWORD = 60  # Every entry of a unicode array is as wide as the longest.
YEAR = 365.2425 * 86_400


class Catalogue:
    """Books are rows, and so are authors, genres, series and languages; -1 means none."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        # Slicing a memmap subclass is several times slower than slicing a plain view of it.
        self.arrays = arrays = {name: np.asarray(array) for name, array in arrays.items()}
        self.book_ids = arrays["book_ids"]
        self.size = len(self.book_ids)
        self.years = arrays["book_years"]
        self.arrivals = arrays["book_arrivals"]
        self.languages = arrays["book_languages"]
        self.language_names = arrays["language_names"]
        self.ages = arrays["book_ages"]  # log(1 + years since publication).
        self.author_ids = arrays["author_ids"]
        self.authors = SparseRows.load(arrays, "authors")
        self.lead_authors = arrays["lead_authors"]
        self.author_output = arrays["book_author_output"]  # log(1 + books by its lead author).
        self.books_by_author = SparseRows.load(arrays, "books_by_author")
        self.contributor_ids = arrays["contributor_ids"]
        self.books_by_contributor = SparseRows.load(arrays, "books_by_contributor")
        self.genre_ids = arrays["genre_ids"]
        self.genres = SparseRows.load(arrays, "genres")
        self.main_genres = arrays["main_genres"]
        self.books_by_genre = SparseRows.load(arrays, "books_by_genre")
        self.keyword_names = arrays["keyword_names"]
        self.keywords = SparseRows.load(arrays, "keywords")
        self.series_ids = arrays["series_ids"]
        self.series = arrays["series_rows"]
        self.books_by_series = SparseRows.load(arrays, "books_by_series")
        self.volumes = arrays["book_volumes"]
        self.last_volumes = arrays["book_last_volumes"]  # NaN unless a box set.
        self.collections = np.flatnonzero(arrays["book_is_collection"])  # Rows, by their titles.
        self.contents = SparseRows.load(arrays, "contents")  # What a collection is known to hold.
        self.marked_any_order = arrays["book_any_order"]  # By staff.
        self.any_order = arrays["any_order"]  # By staff, or by the model's guess.
        self.openers = arrays["openers"]  # Books that someone new to their series may be offered.

    @staticmethod
    def of(books: Books, earlier: Mapping[str, Array] | None = None) -> "Catalogue":
        """These books, after those of a model's arrays."""
        arrays = catalogue(books, earlier)
        guessed = earlier["any_order_ids"] if earlier else np.zeros(0, int)
        return Catalogue(arrays | reading_order(arrays, guessed))

    def rows_of(self, book_ids: ArrayLike) -> Array:
        """The rows of those of the books that the model knows, in the order given."""
        rows = locate(self.book_ids, book_ids)
        return rows[rows >= 0]

    def mask(self, rows: Array) -> Array:
        mask = np.zeros(self.size, bool)
        mask[rows] = True
        return mask

    @cached_property
    def arrival_years(self) -> Array:
        """When each book arrived or, where that is unknown, was published."""
        return np.where(np.isnan(self.arrivals), self.years, 1970 + self.arrivals / YEAR)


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
        "book_is_study_guide": study_guides(books),
    }
    held = contents(books, arrays["book_is_collection"])
    if earlier:
        arrays = {name: np.concatenate([earlier[name], new]) for name, new in arrays.items()}
        before = SparseRows.load(earlier, "contents")
        holders = np.concatenate([before.entry_rows(), held.entry_rows() + len(before)])
        items = np.concatenate([before.items, held.items + len(before)])
        held = SparseRows.of(holders, items, len(arrays["book_ids"]))
    arrays |= held.saved_as("contents")

    keywords = [[word[:LONGEST_KEYWORD] for word in words] for words in books.keywords]
    series_ids = [[key] if key else [] for key in books.series_ids.tolist()]
    languages = [[code] if code else [] for code in books.languages]
    tables = {}
    for name, keys, lists, kind in (
        ("authors", "author_ids", books.author_ids, int),
        ("contributors", "contributor_ids", books.contributor_ids or books.author_ids, int),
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
        ("contributors", "books_by_contributor", "contributor_ids"),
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
