import math

import numpy as np
import pytest

from recommendations.engine.evaluation import splits
from recommendations.engine.evaluation.measures import ranking_measures, rmse
from recommendations.engine.evaluation.trials import trials_of
from recommendations.engine.inputs import Signal
from tests.engine.shops import Book, Event, Shop, did, rated


def snapshot(events):
    return Shop([Book(key) for key in range(70)], events).snapshot


def hidden_books(split):
    return {t.history.reader_id: t.hidden.books.tolist() for t in trials_of(split, 100)}


def test_each_reader_loses_their_newest_fifth_and_ten_at_most():
    events = [Event(reader, book, 4) for reader in (4, 5, 14, 69) for book in range(reader)]
    split = splits.by_reader(snapshot(events))
    assert hidden_books(split) == {5: [4], 14: [12, 13], 69: list(range(59, 69))}
    assert len(split.past.activity.book_ids) == len(events) - 13


def test_the_purchase_of_a_hidden_book_is_hidden_too():
    split = splits.by_reader(snapshot(did(Signal.BOUGHT, 4) + rated(dict.fromkeys(range(5), 4))))
    assert split.past.activity.book_ids.tolist() == [0, 1, 2, 3]


def test_only_four_stars_or_an_unrated_loan_is_a_hit():
    history = rated(dict.fromkeys(range(12), 5) | {20: 3.5, 21: 4}) + did(Signal.BORROWED, 22)
    [trial] = trials_of(splits.by_reader(snapshot(history)), 100)
    assert trial.liked == {21, 22}


def test_a_split_in_time_leaks_nobodys_future():
    events = [
        *rated({1: 5}, 1),
        *rated({2: 5}, 1, time=10),
        *rated({3: 5}, 1, time=30),
        *did(Signal.BOUGHT, 2, time=31),
        *rated({4: 5}, 2, time=40),
    ]
    split = splits.by_time(snapshot(events), 20)
    assert (split.past.activity.book_ids.tolist(), split.past.taken_at) == ([1, 2], 20)
    assert hidden_books(split) == {1: [3]}


def test_by_default_the_last_tenth_of_dated_activity_is_hidden():
    split = splits.by_time(
        snapshot([Event(1 + book % 2, book, 5, time=book) for book in range(20)])
    )
    assert hidden_books(split) == {1: [18], 2: [19]}


def test_measures_match_a_worked_case():
    scores = ranking_measures([[0, 1, 2], []], [{1, 3}, {0}], np.array([4, 2, 2, 0]))
    ndcg = (1 / math.log2(3)) / (1 + 1 / math.log2(3))
    margins = scores.pop("margins")
    assert scores == pytest.approx(
        {
            "ndcg": ndcg / 2,
            "recall": 0.25,
            "precision": 0.05,
            "hit_rate": 0.5,
            "coverage": 0.75,
            "popularity_bias": (0.75 + 0.25 + 0.25) / 3,
            "books_hit": 1,
        }
    )
    assert margins["ndcg"] == pytest.approx(1.96 * (ndcg / 2) / math.sqrt(2))


def test_rmse_skips_what_was_not_rated():
    assert rmse([np.array([1, np.nan]), np.array([-2, 2])])[0] == pytest.approx(math.sqrt(3))
    assert rmse([np.array([np.nan])]) is None
