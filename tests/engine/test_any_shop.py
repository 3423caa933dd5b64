"""Every shelf, in every kind of shop, for every kind of reader."""

import subprocess
import sys

import numpy as np
import pytest

from recommendations.engine.build import build
from recommendations.engine.inputs import Signal
from recommendations.engine.options import Options
from recommendations.engine.recommender import STRATEGIES
from recommendations.engine.stages import add_books
from tests.engine.shops import NOW, Book, Shop, catalogue, did, genre_shop, ids, rated, simulated


def receipts():
    books, events = simulated(signal=Signal.BOUGHT, books_each=3)
    for event in events:
        event.receipt, event.reader, event.time = event.reader, 0, NOW
    return [Book(book.id, book.authors) for book in books], events


SHOPS = {
    "empty": lambda: Shop([]),
    "one bare book": lambda: Shop([Book(100)], rated({100: 5})),
    "books only": lambda: Shop(simulated()[0]),
    "receipts only": lambda: Shop(*receipts()),
    "loans only": lambda: Shop(*simulated(200, Signal.BORROWED)),
    "ratings": lambda: Shop(*simulated()),
    "euclidean": lambda: Shop(*simulated(), Options("euclidean", centring=False)),
}
HISTORIES = [
    [],
    rated({100: 5}),
    rated({100: 1}),
    rated({9999: 5}),
    did(Signal.VIEWED, 100, 101, time=NOW),
    rated(
        dict.fromkeys([*range(100, 140), *range(200, 240), *range(300, 340), 400], 4),
        in_order=False,
    ),
]


def every_shelf(reader):
    yield from (reader.recommend(strategy, 10) for strategy in STRATEGIES)
    yield from (reader.popular(10, 1, group) for group in (None, "age", "region"))
    for book in (100, 9999):
        yield reader.because_you_liked(book, 10)
        for kind in ("blend", "readers", "content", "bought_together"):
            yield reader.similar(book, kind, 10)
    yield reader.continue_series(10)
    yield reader.more_from_authors(10)
    yield reader.readers_like_you(10)
    yield reader.onboarding(10)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("grown", [False, True])
@pytest.mark.parametrize("name", SHOPS)
def test_every_shelf_works(name, grown):
    shop = SHOPS[name]()
    if grown:
        added = Book(500, (7,), (1, 9), series=3, volume=1, keywords=("sea",), language="fr")
        shop.use(add_books(shop.arrays, catalogue([added])))
    for history in HISTORIES:
        reader = shop.visitor(history, favourite_genre_ids=[1, 77], birth_year=1990, region="x")
        read = {event.book for event in history if event.signal == Signal.RATED}
        unread = set(shop.model.book_ids.tolist()) - read
        for shelf in every_shelf(reader):
            assert len(set(ids(shelf))) == len(shelf)
            assert set(ids(shelf)) <= unread
            assert all(np.isfinite(pick.score) for pick in shelf)
            assert all(p.predicted_stars is None or 0.5 <= p.predicted_stars <= 5 for p in shelf)
        assert len(reader.recommend("hybrid", 10)) == min(10, len(unread))
        assert np.isfinite(reader.affinity()).sum() == shop.model.size
        assert [reader.explain(book).book_id for book in (100, 9999)] == [100, 9999]
        assert reader.signals([100, 9999, 100])[1] == {}
        assert np.isnan(reader.predict_stars([100, 9999])[1])
        assert set(reader.liked_books(3)) <= read
        assert set(reader.top_genres(3)) <= set(shop.model.genre_ids)
        assert set(reader.taste().genres) <= set(shop.model.genre_ids)
        assert all(key > 0 for key, _ in reader.similar_readers(5))


@pytest.mark.parametrize("name", ["receipts only", "loans only"])
def test_without_ratings_no_stars_are_predicted(name):
    picks = SHOPS[name]().visitor(did(Signal.BOUGHT, 100)).recommend("hybrid", 10)
    assert {pick.predicted_stars for pick in picks} == {None}


def test_a_build_is_repeatable_and_saves_without_pickle():
    shop, stages = genre_shop(learned=True), []
    again = build(shop.data, shop.options, lambda stage, done: stages.append(done))
    assert stages == sorted(stages)
    for name, array in shop.arrays.items():
        assert array.dtype.kind in "biufU"
        np.testing.assert_array_equal(array, again[name])


def test_serving_imports_nothing_heavy():
    code = "import sys, recommendations.engine.recommender; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "numpy" in modules
    assert not {"numba", "pandas", "scipy", "django"} & set(modules)


def test_bad_names_are_refused_with_the_choices():
    with pytest.raises(ValueError, match="hybrid, item"):
        genre_shop().visitor().recommend("magic", 10)
    with pytest.raises(ValueError, match="cosine or euclidean"):
        Options(similarity="manhattan")
