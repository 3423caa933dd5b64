import pandas as pd
from lenskit import recommend, topn_pipeline
from lenskit.data import from_interactions_df
from lenskit.knn import EASEScorer, ItemKNNScorer
from lenskit.pipeline import Component

from benchmarks.contenders import entry
from benchmarks.contenders.entry import Figures, Ratings


def _train_and_rank(scorer: Component, ratings: Ratings) -> Figures:
    data = from_interactions_df(pd.DataFrame({"user": ratings.readers, "item": ratings.books}))
    pipeline = topn_pipeline(scorer)
    _, seconds = entry.timed(lambda: pipeline.train(data))
    ranking = entry.median_seconds(
        lambda reader: recommend(pipeline, reader, entry.SHELF), ratings.sample.tolist()
    )
    return {"seconds": seconds, "ranking": ranking}


def ease(ratings: Ratings) -> Figures:
    return _train_and_rank(EASEScorer(regularization=300), ratings)


def book_neighbours(ratings: Ratings) -> Figures:
    scorer = ItemKNNScorer(save_nbrs=entry.BOOK_NEIGHBOURS, feedback="implicit")
    return _train_and_rank(scorer, ratings)


if __name__ == "__main__":
    entry.main(ease, book_neighbours)
