"""The engine on ratings alone, as its peers are: no book has a title, an author or a genre."""

import numpy as np

from benchmarks.contenders import entry
from benchmarks.contenders.entry import Figures, Ratings
from recommendations.engine.blocks import Threads, computing_on, keep_blas_to_one_thread
from recommendations.engine.build import build
from recommendations.engine.inputs import Activity, Books, History, Readers, Signal, Snapshot
from recommendations.engine.learn import similarity
from recommendations.engine.learn.content import content_profiles
from recommendations.engine.learn.dataset import Dataset
from recommendations.engine.model import Model
from recommendations.engine.options import Options
from recommendations.engine.recommender import Recommender
from recommendations.engine.tables import Links

OPTIONS = Options(book_neighbours=entry.BOOK_NEIGHBOURS, reader_neighbours=entry.READER_NEIGHBOURS)


def _snapshot(ratings: Ratings) -> Snapshot:
    size, readers, events = ratings.books.max() + 1, ratings.readers.max() + 1, len(ratings.books)
    blank, none, unknown = [""] * size, [()] * size, np.full(size, np.nan, np.float32)
    books = Books(
        **dict.fromkeys(["titles", "descriptions", "languages"], blank),
        **dict.fromkeys(["keywords", "author_ids", "genre_ids"], none),
        **dict.fromkeys(["volumes", "last_volumes", "years"], unknown),
        ids=np.arange(size) + 1,
        series_ids=np.zeros(size, np.int64),
        any_order=np.zeros(size, bool),
        arrivals=np.full(size, np.nan),
    )
    activity = Activity(
        reader_ids=ratings.readers.astype(np.int64) + 1,
        book_ids=ratings.books.astype(np.int64) + 1,
        signals=np.where(np.isnan(ratings.stars), Signal.BOUGHT, Signal.RATED).astype(np.int8),
        stars=ratings.stars,
        times=np.full(events, np.nan),
        positions=np.arange(events),
        in_order=np.zeros(events, bool),
        receipts=np.zeros(events, np.int64),
    )
    people = Readers(np.arange(readers) + 1, np.full(readers, np.nan, np.float32), [""] * readers)
    return Snapshot(books, people, activity, taken_at=0)


def ease(ratings: Ratings) -> Figures:
    """With the cosines that say which books to solve together."""
    data = Dataset.of(_snapshot(ratings))
    content = content_profiles(data.snapshot.books, OPTIONS)
    _, seconds = entry.timed(
        lambda: similarity.ease_links(data, content, similarity.book_cosines(data, OPTIONS))
    )
    return {"seconds": seconds}


def reader_neighbours(ratings: Ratings) -> Figures:
    data = Dataset.of(_snapshot(ratings))
    arrays, seconds = entry.timed(lambda: similarity.start_reader_similarity(data, OPTIONS)())
    found, vectors = Links.load(arrays, "readers"), similarity.reader_vectors(data, OPTIONS)
    hits = wanted = 0
    for reader in ratings.sample:
        exact = vectors @ vectors[[reader]].toarray()[0]
        exact[reader] = 0
        nearest = np.sort(exact[exact > 0])[-entry.READER_NEIGHBOURS :]
        # A reader tied with the last of the exact neighbours is as right as that one.
        hits += np.count_nonzero(exact[found.rows[reader]] >= nearest.min(initial=np.inf))
        wanted += len(nearest)
    return {"seconds": seconds, "exact": float(hits / wanted)}


def shelves(ratings: Ratings) -> Figures:
    """The whole build with the ranker fitted, and a routine one that keeps it."""
    snapshot = _snapshot(ratings)
    arrays, seconds = entry.timed(lambda: build(Dataset.of(snapshot), OPTIONS))
    model, chosen = Model(arrays), []
    for reader in ratings.sample.tolist():
        history = History(snapshot.activity.where(ratings.readers == reader), reader + 1)
        recommender = Recommender(model, history, np.ones(model.size, bool))
        chosen.append([p.book_id - 1 for p in recommender.recommend("hybrid", entry.LONG_SHELF)])
    routine = entry.timed(lambda: build(Dataset.of(snapshot), OPTIONS, previous=arrays))[1]
    return {"seconds": seconds, "routine": routine, "shelves": chosen}


if __name__ == "__main__":
    keep_blas_to_one_thread("building")
    with computing_on(Threads()):
        entry.main(ease, reader_neighbours, shelves)
