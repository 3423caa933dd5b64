"""The stages that make a model's arrays: one list for builds, folds and added books.

A fold's model must know nothing of the rows that it hides. So it inherits only the arrays of book
stages, which are never shown any activity, and runs every other stage again.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple, TypeAlias

import numpy as np

from . import catalogue
from .blocks import Pending
from .inputs import Books
from .learn import any_order, blurbs, content, embedding, similarity, wish_index
from .learn.dataset import Dataset
from .learn.popularity import popularity
from .options import Options
from .tables import Array, Arrays, Links, SparseRows

Progress: TypeAlias = Callable[[str, float], None]
Extend: TypeAlias = Callable[[Mapping[str, Array], Books], Arrays]
"""The arrays that change when books are appended. Any other `book_…` array is padded with zeros."""


class BookStage(NamedTuple):
    """Gets the catalogue, and the arrays of the book stages before it."""

    name: str
    run: Callable[[Books, Arrays, Options], Arrays]
    extend: Extend


class ActivityStage(NamedTuple):
    """Gets what readers did, and the arrays of the stages before it.

    If it returns pending work, that goes on beside the later stages, which cannot use its arrays.
    """

    name: str
    run: Callable[[Dataset, Arrays, Options], Arrays | Pending[Arrays]]
    extend: Extend = lambda arrays, books: {}
    feeds_ranker: bool = True  # If not, folds save its time by giving it no activity.


def _without_links(*names: str) -> Extend:
    def extend(arrays: Mapping[str, Array], books: Books) -> Arrays:
        added: Arrays = {}
        for name in names:
            old = Links.load(arrays, name)
            new = Links.empty(len(books.ids), old.rows.shape[1], len(old.rows))
            added |= Links.stacked([old, new]).saved_as(name)
        return added

    return extend


def _without_appearances(arrays: Mapping[str, Array], books: Books) -> Arrays:
    old = SparseRows.load(arrays, "appearances")
    starts = np.pad(old.starts, (0, len(books.ids)), "edge")
    return replace(old, starts=starts).saved_as("appearances")


# The stages that go on in the background stand before those that cannot be split.
STAGES: tuple[BookStage | ActivityStage, ...] = (
    ActivityStage(
        "reader similarity",
        lambda data, arrays, options: similarity.start_reader_similarity(data, options),
        feeds_ranker=False,
    ),
    BookStage(
        "catalogue",
        lambda books, arrays, options: catalogue.catalogue(books),
        lambda arrays, books: catalogue.catalogue(books, arrays),
    ),
    ActivityStage("histories", lambda data, arrays, options: data.saved(), _without_appearances),
    ActivityStage(
        "series order",
        lambda data, arrays, options: catalogue.reading_order(
            arrays, any_order.series_read_in_any_order(arrays, data)
        ),
        lambda arrays, books: catalogue.reading_order(arrays, arrays["any_order_ids"]),
    ),
    ActivityStage("popularity", popularity),
    BookStage(
        "content profiles",
        lambda books, arrays, options: content.content_profiles(books, options),
        content.with_more_books,
    ),
    BookStage(
        "descriptions",
        lambda books, arrays, options: blurbs.blurb_profiles(books, arrays),
        blurbs.with_more_books,
    ),
    BookStage(
        "words for wishes",
        lambda books, arrays, options: wish_index.wish_index(books, arrays),
        wish_index.with_more_books,
    ),
    ActivityStage(
        "books read nearby",
        lambda data, arrays, options: similarity.start_nearby_books(data, options),
        _without_links("nearby", "after"),
    ),
    ActivityStage(
        "book vectors",
        lambda data, arrays, options: embedding.embedding(data, arrays),
        lambda arrays, books: embedding.with_more_books(arrays),
    ),
    ActivityStage("book similarity", similarity.book_similarity, _without_links("similar", "ease")),
    ActivityStage(
        "books bought together",
        lambda data, arrays, options: similarity.bought_together(data, options),
        _without_links("together"),
        feeds_ranker=False,
    ),
)


def run_stages(
    data: Dataset,
    options: Options,
    progress: Progress = lambda stage, done: None,
    fold_of: Arrays | None = None,
) -> tuple[Arrays, Arrays]:
    """All the arrays, and those of the book stages alone. A fold is given the latter."""
    of_books = {} if fold_of is None else fold_of
    arrays = of_books | {
        "taken_at": np.array([data.snapshot.taken_at]),
        "euclidean": np.array([options.similarity == "euclidean"]),
        "centring": np.array([options.centring]),
        "shrinkage": np.array([options.shrinkage]),
        "smallest_group": np.array([options.smallest_group]),
    }
    pending: list[Pending[Arrays]] = []
    for number, stage in enumerate(STAGES):
        progress(stage.name, number / len(STAGES))
        if isinstance(stage, ActivityStage):
            is_needed = fold_of is None or stage.feeds_ranker
            made = stage.run(data if is_needed else data.without_activity(), arrays, options)
            if callable(made):
                pending.append(made)
            else:
                arrays |= made
        elif fold_of is None:
            of_books |= stage.run(data.snapshot.books, of_books, options)
            arrays |= of_books
    while pending:
        arrays |= pending.pop()()
    return arrays, of_books


def add_books(arrays: Mapping[str, Array], books: Books) -> Arrays:
    """The model with books appended, known by their content, authors and series until a rebuild."""
    known, count = len(arrays["book_ids"]), len(books.ids)
    if known and count and books.ids[0] <= arrays["book_ids"][-1]:
        raise ValueError("Books added to a model must have higher ids than those it has.")
    extended = dict(arrays)
    for stage in STAGES:
        extended |= stage.extend(extended, books)
    for name, array in arrays.items():
        if name.startswith("book_") and extended[name] is array:
            zeros = np.zeros((count, *array.shape[1:]), array.dtype)
            extended[name] = np.concatenate([array, zeros])
    return extended
