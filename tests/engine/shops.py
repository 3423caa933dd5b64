"""Small shops for the engine's tests."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from recommendations.engine.build import build
from recommendations.engine.inputs import Activity, Books, History, Readers, Signal, Snapshot
from recommendations.engine.learn.dataset import Dataset
from recommendations.engine.model import Model
from recommendations.engine.options import Options
from recommendations.engine.recommender import Recommender

NOW = 1_700_000_000.0
DAY = 86_400
NAN = float("nan")
PLAIN = Options(shrinkage=0, centring=False, weigh_terms=False)


@dataclass
class Book:
    id: int
    authors: tuple = ()
    genres: tuple = ()
    series: int = 0
    volume: float = NAN
    last_volume: float = NAN
    any_order: bool = False
    title: str = ""
    description: str = ""
    keywords: tuple = ()
    language: str = ""
    year: float = NAN
    arrival: float = NAN


@dataclass
class Event:
    reader: int
    book: int
    stars: float = NAN
    signal: Signal = Signal.RATED
    time: float = NAN
    in_order: bool = True
    receipt: int = 0


def column(items, name, dtype=None):
    values = [getattr(item, name) for item in items]
    return np.array(values, dtype) if dtype else values


def catalogue(books):
    books = sorted(books, key=lambda book: book.id)
    return Books(
        ids=column(books, "id", np.int64),
        titles=column(books, "title"),
        descriptions=column(books, "description"),
        keywords=column(books, "keywords"),
        languages=column(books, "language"),
        author_ids=column(books, "authors"),
        genre_ids=column(books, "genres"),
        series_ids=column(books, "series", np.int64),
        volumes=column(books, "volume", np.float32),
        last_volumes=column(books, "last_volume", np.float32),
        any_order=column(books, "any_order", bool),
        years=column(books, "year", np.float32),
        arrivals=column(books, "arrival", np.float64),
    )


def activity(events):
    return Activity(
        reader_ids=column(events, "reader", np.int64),
        book_ids=column(events, "book", np.int64),
        signals=column(events, "signal", np.int8),
        stars=column(events, "stars", np.float32),
        times=column(events, "time", np.float64),
        positions=np.arange(len(events)),
        in_order=column(events, "in_order", bool),
        receipts=column(events, "receipt", np.int64),
    )


class Shop:
    def __init__(self, books, events=(), options=None, born=None, regions=None):
        self.books, self.events = list(books), list(events)
        ids = sorted({event.reader for event in self.events} - {0})
        readers = Readers(
            np.array(ids, np.int64),
            np.array([(born or {}).get(key, NAN) for key in ids], np.float32),
            [(regions or {}).get(key, "") for key in ids],
        )
        self.snapshot = Snapshot(catalogue(self.books), readers, activity(self.events), NOW)
        self.options = options or Options()
        self.data = Dataset.of(self.snapshot)
        self.use(build(self.data, self.options))

    def use(self, arrays):
        for array in arrays.values():
            array.setflags(write=False)  # As a mapped model is.
        self.arrays, self.model = arrays, Model(arrays)

    def reader(self, reader_id):
        return self.visitor([e for e in self.events if e.reader == reader_id], reader_id=reader_id)

    def visitor(self, events=(), only=None, hidden=(), **profile):
        listed = ~np.isin(self.model.book_ids, hidden)
        allowed = listed if only is None else listed & np.isin(self.model.book_ids, list(only))
        return Recommender(self.model, History(activity(events), **profile), allowed, listed)


def rated(stars_by_book, reader=1, **details):
    return [Event(reader, book, stars, **details) for book, stars in stars_by_book.items()]


def did(signal, *books, reader=1, **details):
    return [Event(reader, book, signal=signal, **details) for book in books]


def ids(picks):
    return [pick.book_id for pick in picks]


def genre_of(book_id):
    return book_id // 100


def simulated(readers=60, signal=Signal.RATED, walk=False, books_each=12):
    """Four genres of forty books (ids 100 to 439), and readers who each keep to one.

    With `walk`, a reader goes through their genre in order of id, from a random start.
    """
    books = [
        Book(100 * genre + n, authors=(100 * genre + n % 20,), genres=(genre,), year=1980 + n % 7)
        for genre in range(1, 5)
        for n in range(40)
    ]
    random, events = np.random.default_rng(1), []
    for reader in range(1, readers + 1):
        numbers = (random.integers(40) + np.arange(40)) % 40 if walk else random.permutation(40)
        for n in numbers[:books_each]:
            stars = random.choice([3, 4, 4, 5, 5]) if signal == Signal.RATED else NAN
            events.append(Event(reader, 100 * (1 + reader % 4) + int(n), stars, signal))
    return books, events


@cache
def genre_shop(learned=False):
    return Shop(*simulated(readers=400 if learned else 60))
