"""What the ranker is taught from."""

from dataclasses import replace

import numpy as np
import pytest

from recommendations.engine.build import fold_model
from recommendations.engine.learn import folds
from recommendations.engine.learn.dataset import Dataset
from recommendations.engine.options import Options
from recommendations.engine.stages import run_stages
from tests.engine.shops import DAY, NOW, Shop, simulated


@pytest.fixture(scope="module")
def data():
    return Dataset.of(Shop(*simulated(readers=60, books_each=30)).snapshot)


def pairs(books):
    return set(zip(books.owners.tolist(), books.books.tolist(), strict=True))


@pytest.mark.parametrize(
    ("more_from", "most", "count"), [(61, 100, 1), (60, 100, 2), (10, 100, 7), (10, 60, 1)]
)
def test_only_a_middling_shop_has_many_folds(data, monkeypatch, more_from, most, count):
    monkeypatch.setattr(folds, "MORE_FOLDS_FROM", more_from)
    monkeypatch.setattr(folds, "MOST_OWNERS", most)
    assert len(list(folds.folds(data, fewest_owners=10))) == count
    assert not list(folds.folds(data, fewest_owners=61))


def test_no_fold_has_seen_the_answers(data, monkeypatch):
    monkeypatch.setattr(folds, "MORE_FOLDS_FROM", 10)
    for fold in folds.folds(data, fewest_owners=10):
        seen, queries = pairs(fold.data.without(fold.unseen()).books), list(fold.queries())
        assert queries
        for past, known, future in queries:
            assert len(past)
            assert len(future)
            assert not pairs(future) & seen
            assert not np.isin(future.books, known).any()
            assert np.isin(past.books, known).all()


def test_a_fold_meets_wanted_books_that_it_has_never_seen(data):
    fold = next(folds.folds(data, fewest_owners=10))
    new = np.setdiff1d(data.books.books, data.without(fold.unseen()).books.books)
    assert 0 < len(new) < data.size / 10
    assert any(np.isin(query.future.books, new).any() for query in fold.queries())


def test_no_array_of_a_folds_model_depends_on_the_rows_that_it_hides():
    books, events = simulated(readers=60, books_each=30)
    sold = Shop(books, [replace(event, receipt=event.reader) for event in events]).data
    fold = next(folds.folds(sold, fewest_owners=10))
    # The same shop, but that each hidden event is for another book.
    rows = np.where(fold.hidden, (sold.books.books + 7) % sold.size, sold.books.books)
    lines = replace(sold.snapshot.activity, book_ids=sold.snapshot.books.ids[rows])
    other = Dataset(replace(sold.snapshot, activity=lines), replace(sold.books, books=rows))

    def arrays(data):
        whole, of_books = run_stages(data, Options())
        of_fold = fold_model(fold._replace(data=data), of_books, Options()).arrays
        return [{name: a.tobytes() for name, a in each.items()} for each in (whole, of_fold)]

    (whole, of_fold), (other_whole, of_other_fold) = arrays(sold), arrays(other)
    assert whole["together_links"] != other_whole["together_links"]
    assert of_fold == of_other_fold


def test_a_dated_shop_hides_everything_after_a_moment(monkeypatch):
    monkeypatch.setattr(folds, "MORE_FOLDS_FROM", 10)
    books, events = simulated(readers=60, books_each=30)
    days = np.random.default_rng(0).uniform(0, 1000, len(events))
    dated = [replace(e, time=NOW - day * DAY) for e, day in zip(events, days, strict=True)]
    data = Shop(books, dated).data
    found = list(folds.folds(data, fewest_owners=10))
    assert len(found) == len(folds.MOMENTS)
    for fold in found:
        moment = data.books.times[~fold.hidden].max()
        assert (data.books.times[fold.hidden] > moment).all()
        assert all(len(past) and future.times.min() > moment for past, _, future in fold.queries())
