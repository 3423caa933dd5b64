"""New readers and new books, neither of which the model was built on."""

from dataclasses import replace

import numpy as np

from benchmarks.quality.study import Study, figure, heading, row
from recommendations.engine.build import build
from recommendations.engine.evaluation.measures import ranking_measures
from recommendations.engine.evaluation.trials import Trial, measure, shelves_of
from recommendations.engine.learn.dataset import Dataset
from recommendations.engine.model import Model
from recommendations.engine.options import Options
from recommendations.engine.tables import Array, best

NEW_READERS_EVERY, NEW_BOOKS_EVERY = 3, 10
CHOSEN_GENRES = 3


def _without(study: Study, events: Array) -> Model:
    past = study.split.past
    data = Dataset.of(replace(past, activity=past.activity.where(~events)))
    return Model(build(data, Options()))


def _cut(model: Model, trial: Trial, count: int, genres: bool) -> Trial:
    """To the latest ratings. The genres that they have read most stand in for chosen ones."""
    activity = trial.history.activity
    order = np.lexsort((activity.positions, np.nan_to_num(activity.times)))
    rows = model.rows_of(activity.book_ids)
    read = model.genres.combine(rows, np.ones(len(rows)), len(model.genre_ids))
    history = replace(
        trial.history,
        activity=activity.where(order[::-1][:count]),
        favourite_genre_ids=model.genre_ids[best(read, CHOSEN_GENRES)].tolist() if genres else (),
    )
    return replace(trial, history=history)


def new_readers(study: Study) -> None:
    trials = study.trials[::NEW_READERS_EVERY]
    ids = [trial.history.reader_id for trial in trials]
    model = _without(study, np.isin(study.split.past.activity.reader_ids, ids))
    heading(f"{len(trials):,} new readers", "NDCG@10", "with three genres chosen")
    for count in (0, 1, 3, 5):
        cuts = ([_cut(model, trial, count, genres) for trial in trials] for genres in (False, True))
        row(f"{count} ratings", *(figure(measure(model, cut, "hybrid")) for cut in cuts))


def new_books(study: Study) -> None:
    past = study.split.past
    new = np.random.default_rng(0).random(study.data.size) < 1 / NEW_BOOKS_EVERY
    model = _without(study, np.isin(past.activity.book_ids, past.books.ids[new]))
    rows = set(np.flatnonzero(new).tolist())
    trials = [trial for trial in study.trials if trial.liked & rows]
    liked = [trial.liked & rows for trial in trials]
    heading(f"{len(rows):,} unrated books, {len(trials):,} readers", "NDCG@10", "books hit")
    for name, strategy, allowed in (
        ("`popular`, among the unrated books", "popular", new),
        ("`content`, among the unrated books", "content", new),
        ("`hybrid`, among the unrated books", "hybrid", new),
        ("`hybrid`, among all books", "hybrid", None),
    ):
        shelves = shelves_of(model, trials, strategy, allowed)
        scores = ranking_measures(shelves, liked, np.expm1(model.log_popularity))
        row(name, figure(scores), scores["books_hit"])


def run(study: Study) -> None:
    new_readers(study)
    new_books(study)
