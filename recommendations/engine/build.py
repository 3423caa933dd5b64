"""Build a model from a snapshot. Each stage can also be run on its own."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from .blocks import a_crew
from .hybrid.ranker import Ranker
from .inputs import Books, Snapshot
from .learn import catalogue, content, embedding, examples, training
from .learn.content import content_profiles
from .learn.dataset import Dataset
from .learn.folds import Fold, folds
from .learn.popularity import popularity
from .learn.similarity import book_similarity, start_reader_similarity
from .model import Model
from .options import Options
from .tables import Array, Arrays, Links, SparseRows
from .threads import in_parallel, keep_blas_to_one_thread

Progress = Callable[[str, float], None]


@a_crew()
def build(
    shop: Snapshot | Dataset,
    options: Options,
    progress: Progress = lambda stage, done: None,
    previous: Mapping[str, Array] | None = None,
) -> Arrays:
    """The same snapshot always gives the same arrays. Give its Dataset to let go of it sooner.

    `progress` gets each stage's name as it starts, and the share of the build that is done.
    With the arrays of a `previous` model of this format, its ranker is kept and not refitted,
    unless it had too little to learn from or the shop has since grown or shrunk by a fifth.
    """
    keep_blas_to_one_thread("building")
    progress("catalogue", 0)
    data = shop if isinstance(shop, Dataset) else Dataset.of(shop)
    snapshot = data.snapshot
    # The longest stage goes on in the background, while this thread does what cannot be split.
    reader_similarity = start_reader_similarity(data, options)
    arrays = {
        "taken_at": np.array([snapshot.taken_at]),
        "euclidean": np.array([options.similarity == "euclidean"]),
        "centring": np.array([options.centring]),
        "shrinkage": np.array([options.shrinkage]),
        "smallest_group": np.array([options.smallest_group]),
        **catalogue.catalogue(snapshot.books),
        **data.saved(),
    }
    arrays |= catalogue.reading_order(arrays, catalogue.series_read_in_any_order(arrays, data))
    progress("popularity", 0.1)
    arrays |= popularity(data, arrays["lead_authors"], options)
    progress("content profiles", 0.15)
    arrays |= content_profiles(snapshot.books, options)
    progress("book vectors", 0.2)
    arrays |= embedding.embedding(data, arrays)
    progress("book similarity", 0.3)
    arrays |= book_similarity(data, arrays, options)
    progress("reader similarity", 0.5)
    arrays |= reader_similarity()
    progress("ranking weights", 0.55)
    arrays |= ranking_weights(data, arrays, options, previous)
    progress("done", 1)
    return {name: np.ascontiguousarray(array) for name, array in arrays.items()}


def fold_model(data: Dataset, hidden: Array, arrays: Arrays, options: Options) -> Model:
    """The model as it would be without the hidden interactions."""
    past = data.without(hidden)
    return Model(
        arrays
        | past.saved()
        | popularity(past, arrays["lead_authors"], options)
        | book_similarity(past, arrays, options)
        | embedding.embedding(past, arrays)
        | Ranker.default().saved()
    )


def training_examples(data: Dataset, arrays: Arrays, options: Options) -> list[examples.Example]:
    def from_these(pair: list[Fold]) -> Iterator[examples.Example]:
        models = in_parallel(lambda f: fold_model(f.data, f.unseen(), arrays, options), pair)
        # In one thread: they hold the GIL, and two threads took a third longer.
        return chain.from_iterable(map(examples.examples, models, pair))

    found: list[examples.Example] = []
    remaining = folds(data, training.FEWEST_EXAMPLES)
    # Two at a time, since each fold has a whole model.
    while len(found) < training.ENOUGH_EXAMPLES and (pair := list(islice(remaining, 2))):
        found += from_these(pair)
    return found


def ranking_weights(
    data: Dataset, arrays: Arrays, options: Options, previous: Mapping[str, Array] | None = None
) -> Arrays:
    """Learn which signals foretell, in this shop, the books that readers go on to like."""
    size, ranker = len(data.books), Ranker.default()
    if options.learn_ranking and previous and Ranker.load(previous).learned:
        fitted_on = previous["ranker_fitted_on"]
        if 0.8 <= size / fitted_on[0] <= 1.2:
            return Ranker.load(previous).saved() | {"ranker_fitted_on": fitted_on}
    if options.learn_ranking:
        ranker = training.fit(training_examples(data, arrays, options))
    return ranker.saved() | {"ranker_fitted_on": np.array([size])}


def add_books(arrays: Mapping[str, Array], books: Books) -> Arrays:
    """The model with books appended, known by their content, authors and series until a rebuild."""
    known, count = len(arrays["book_ids"]), len(books.ids)
    if known and count and books.ids[0] <= arrays["book_ids"][-1]:
        raise ValueError("Books added to a model must have higher ids than those it has.")
    added = catalogue.catalogue(books, arrays)
    added |= catalogue.reading_order(added, arrays["any_order_ids"])
    added |= content.with_more_books(arrays, books)
    added |= embedding.with_more_books({**arrays, **added})
    for name, array in arrays.items():
        if name.startswith("book_") and name not in added:
            added[name] = np.concatenate([array, np.zeros((count, *array.shape[1:]), array.dtype)])
    for name in ("similar", "ease", "after", "nearby", "together"):
        old = Links.load(arrays, name)
        new = Links.empty(count, old.rows.shape[1], known)
        both = Links(np.vstack([old.rows, new.rows]), np.vstack([old.weights, new.weights]))
        added |= both.saved_as(name)
    places = SparseRows.load(arrays, "appearances")
    added |= replace(places, starts=np.pad(places.starts, (0, count), "edge")).saved_as(
        "appearances"
    )
    return {**arrays, **added}
