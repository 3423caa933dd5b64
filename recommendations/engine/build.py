"""Build a model: run the stages, and fit the ranker on folds."""

from collections.abc import Mapping
from itertools import islice

import numpy as np

from .blocks import every_core_by_default, keep_blas_to_one_thread, start_here
from .hybrid.ranker import Ranker
from .learn import training
from .learn.dataset import Dataset
from .learn.examples import Example, examples
from .learn.folds import Fold, folds
from .model import Model
from .options import Options
from .stages import Progress, run_stages
from .tables import Array, Arrays

RANKER_STAGE = "ranking weights"


@every_core_by_default()
def build(
    data: Dataset,
    options: Options,
    progress: Progress = lambda stage, done: None,
    previous: Mapping[str, Array] | None = None,
) -> Arrays:
    """The same data always gives the same arrays.

    `progress` gets each stage's name as it starts, and the share of the build that is done.
    With the arrays of a `previous` model of this format, its ranker is kept and not refitted,
    unless it had too little to learn from or the shop has since grown or shrunk by a fifth.
    """
    keep_blas_to_one_thread("building")
    arrays, of_books = run_stages(data, options, lambda stage, done: progress(stage, done / 2))
    progress(RANKER_STAGE, 0.5)
    arrays |= _ranking_weights(data, of_books, options, previous)
    progress("done", 1)
    return {name: np.ascontiguousarray(array) for name, array in arrays.items()}


def fold_model(fold: Fold, of_books: Arrays, options: Options) -> Model:
    """The model as it would be without what the fold hides."""
    arrays, _ = run_stages(fold.data.without(fold.unseen()), options, fold_of=of_books)
    return Model(arrays)


def training_examples(data: Dataset, of_books: Arrays, options: Options) -> list[Example]:
    found: list[Example] = []
    remaining = folds(data, training.FEWEST_EXAMPLES)
    # Two at a time, since each fold has a whole model.
    while len(found) < training.ENOUGH_EXAMPLES and (pair := list(islice(remaining, 2))):
        models = start_here(lambda fold: fold_model(fold, of_books, options), pair)()
        # In one thread: they hold the GIL, and two threads took a third longer.
        for fold in pair:
            found += examples(models.pop(0), fold)
    return found


def _ranking_weights(
    data: Dataset, of_books: Arrays, options: Options, previous: Mapping[str, Array] | None
) -> Arrays:
    """Learn which signals foretell, in this shop, the books that readers go on to like."""
    size, ranker = len(data.books), Ranker.default()
    if options.learn_ranking and previous and Ranker.load(previous).learned:
        fitted_on = previous["ranker_fitted_on"]
        if 0.8 <= size / fitted_on[0] <= 1.2:
            return Ranker.load(previous).saved() | {"ranker_fitted_on": fitted_on}
    if options.learn_ranking:
        ranker = training.fit(training_examples(data, of_books, options))
    return ranker.saved() | {"ranker_fitted_on": np.array([size])}
