from implicit.nearest_neighbours import CosineRecommender

from benchmarks.contenders import entry
from benchmarks.contenders.entry import Figures, Ratings


def book_neighbours(ratings: Ratings) -> Figures:
    matrix, model = ratings.matrix().astype(float), CosineRecommender(entry.BOOK_NEIGHBOURS)
    _, seconds = entry.timed(lambda: model.fit(matrix, show_progress=False))
    ranking = entry.median_seconds(
        lambda reader: model.recommend(reader, matrix[reader], entry.SHELF), ratings.sample.tolist()
    )
    return {"seconds": seconds, "ranking": ranking}


def reader_neighbours(ratings: Ratings) -> Figures:
    matrix, model = ratings.matrix().T.tocsr(), CosineRecommender(entry.READER_NEIGHBOURS)
    return {"seconds": entry.timed(lambda: model.fit(matrix, show_progress=False))[1]}


if __name__ == "__main__":
    entry.main(book_neighbours, reader_neighbours)
