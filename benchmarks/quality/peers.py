"""Grundy beside the standard methods. Each peer is shown at its best setting on the hidden rows."""

from collections.abc import Callable, Iterator
from itertools import chain, compress

import numpy as np
from implicit.als import AlternatingLeastSquares
from implicit.nearest_neighbours import BM25Recommender, CosineRecommender, TFIDFRecommender
from scipy import sparse

from benchmarks.contenders import dense
from benchmarks.quality.study import Study, figure, heading, row
from recommendations.engine.catalogue import YEAR
from recommendations.engine.evaluation.measures import SHELF, ranking_measures
from recommendations.engine.evaluation.trials import shelves_of
from recommendations.engine.model import Model
from recommendations.engine.tables import Array, best

Matrix = sparse.csr_matrix  # The kind that implicit takes.
Settings = Iterator[Array]  # For each setting, the scores of every book for the chosen readers.


def most_rated(matrix: Matrix, readers: Array) -> Settings:
    yield np.broadcast_to(matrix.getnnz(axis=0), (len(readers), matrix.shape[1]))


def als(matrix: Matrix, readers: Array) -> Settings:
    for factors, alpha, ridge in ((64, 5, 20), (128, 10, 60)):
        model = AlternatingLeastSquares(factors, ridge, alpha, iterations=10, random_state=0)
        model.fit(matrix, show_progress=False)
        yield model.user_factors[readers] @ model.item_factors.T


def item_knn(matrix: Matrix, readers: Array, only: Matrix | None = None) -> Settings:
    for kind in (CosineRecommender, TFIDFRecommender, BM25Recommender):
        for neighbours in (20, 200):
            model = kind(neighbours)
            model.fit(matrix, show_progress=False)
            fed = matrix if only is None else Matrix(matrix.multiply(only))
            yield (fed[readers] @ model.similarity.astype(np.float32)).toarray()


def ease(matrix: Matrix, readers: Array) -> Settings:
    for ridge in (50, 300):
        yield dense.fit(matrix, ridge)(matrix[readers])


def run(study: Study) -> None:
    data, trials = study.data, study.trials
    matrix = Matrix(data.matrix(np.ones(len(data.books))))
    by_stars = Matrix(data.matrix(data.books.strengths.clip(0)))
    latest = Matrix(data.matrix(data.steps_from_end < 5))
    readers = data.owner_ids.searchsorted([trial.history.reader_id for trial in trials])
    liked, readership = [trial.liked for trial in trials], matrix.getnnz(axis=0)
    returning = [trial.history.reader_id in study.returning for trial in trials]

    def unread_best(scores: Array) -> list[list[int]]:
        shelves = []
        for reader, own in zip(readers, scores, strict=True):
            own = own.astype(np.float32)
            own[data.histories[reader]] = -np.inf
            shelves.append(best(own, SHELF).tolist())
        return shelves

    def report(name: str, settings: list[list[list[int]]]) -> None:
        measured = [(ranking_measures(each, liked, readership), each) for each in settings]
        scores, shelves = max(measured, key=lambda pair: pair[0]["ndcg"])
        later = [list(compress(part, returning)) for part in (shelves, liked)]
        after_gap = figure(ranking_measures(*later, readership)) if any(returning) else "–"
        row(name, figure(scores), scores["books_hit"], after_gap)

    heading(f"{len(trials):,} readers", "NDCG@10", "books hit", f"{sum(returning):,} after a gap")
    peers: dict[str, Callable[[Matrix, Array], Settings]] = {
        "most rated": most_rated,
        "implicit ALS": als,
        "EASE": ease,
        "implicit item-kNN": item_knn,
        "the same, fed the last five books": lambda *given: item_knn(*given, latest),
    }
    if not np.isnan(data.books.times).any():
        last_year = Matrix(data.matrix(data.books.times > data.books.times.max() - YEAR))
        report("most rated in the last year", [*map(unread_best, most_rated(last_year, readers))])
    for name, peer in peers.items():
        settings = chain(peer(matrix, readers), peer(by_stars, readers))
        report(name, [unread_best(scores) for scores in settings])
    report("Grundy `hybrid`", [shelves_of(Model(study.arrays), trials, "hybrid")])
