from dataclasses import replace

import numpy as np
import pytest

from recommendations.engine.build import build
from recommendations.engine.inputs import Signal
from recommendations.engine.learn.dataset import Dataset
from recommendations.engine.picks import Reason, ReasonKind
from tests.engine.shops import DAY, NOW, Book, Shop, did, ids, rated, simulated

BOOKS = [Book(key) for key in range(1, 7)]


def receipt(number, *books, days_ago=0):
    return did(Signal.BOUGHT, *books, reader=0, receipt=number, time=NOW - days_ago * DAY)


@pytest.fixture(scope="module")
def till():
    events = [event for n in range(1, 11) for event in receipt(n, 1, 2, days_ago=60)]
    events += receipt(11, 1, 3, days_ago=60) + receipt(12, 4, 5) + receipt(13, 4) + receipt(0, 4)
    return Shop(BOOKS, events).visitor()


def test_without_stars_popular_ranks_by_sales(till):
    assert ids(till.popular(3)) == [1, 2, 4]


def test_trending_prefers_this_weeks_sales(till):
    assert ids(till.recommend("trending", 2)) == [4, 5]


def test_bought_together_comes_from_receipts(till):
    picks = till.similar(1, "bought_together", 10)
    assert ids(picks) == [2, 3]
    assert picks[0].reason == Reason(ReasonKind.BOUGHT_TOGETHER, 1)


def test_readers_also_liked_needs_readers_of_both_books():
    shop = Shop(
        [Book(key, authors=(1,)) for key in (1, 2, 3, 4)], rated({1: 5, 2: 5}) + rated({3: 5}, 2)
    )
    visitor = shop.visitor()
    assert [ids(visitor.similar(book, "readers", 5)) for book in (1, 3, 4)] == [[2], [], []]
    assert {p.reason.kind for p in visitor.similar(4, "blend", 3)} == {ReasonKind.SAME_AUTHOR}


def test_one_rating_does_not_outrank_a_shops_sales():
    events = [event for n in range(1, 21) for event in receipt(n, 1)] + rated({2: 5})
    assert ids(Shop(BOOKS, events).visitor().popular(2)) == [1, 2]


def test_last_years_sales_are_never_called_trending_now():
    visitor = Shop(BOOKS, receipt(1, 3, days_ago=400)).visitor()
    assert ids(visitor.recommend("trending", 5)) == [3]
    for strategy in ("trending", "hybrid"):
        assert visitor.recommend(strategy, 1)[0].reason.kind == ReasonKind.POPULAR


def test_an_undated_import_never_trends():
    assert Shop(BOOKS, rated({1: 5})).visitor().recommend("trending", 10) == []


def test_new_goes_by_arrival_or_else_by_year_and_skips_what_is_not_out():
    books = [Book(1, year=1990, arrival=NOW), Book(2, year=2020), Book(3), Book(4, arrival=9e9)]
    assert ids(Shop(books).visitor().recommend("new", 10)) == [1, 2]


@pytest.mark.parametrize(
    ("profile", "group", "book", "kind"),
    [
        ({"birth_year": 2008}, "age", 2, ReasonKind.POPULAR_WITH_AGE),
        ({"region": "wales"}, "region", 2, ReasonKind.POPULAR_IN_REGION),
        ({"birth_year": 1930}, "age", 1, ReasonKind.TOP_RATED),
        ({"region": "sark"}, "region", 1, ReasonKind.TOP_RATED),
        ({}, "age", 1, ReasonKind.TOP_RATED),
    ],
)
def test_a_group_too_small_to_hide_a_person_falls_back(profile, group, book, kind):
    many, few = range(1, 6), range(6, 10)
    events = [event for reader in range(10, 30) for event in rated({1: 5, 2: 2}, reader)]
    for reader in (*many, *few):
        events += rated({2 if reader in many else 3: 5}, reader)
    born = dict.fromkeys(many, 2007) | dict.fromkeys(few, 1930)
    regions = dict.fromkeys(many, "wales") | dict.fromkeys(few, "sark")
    [pick] = (
        Shop(BOOKS, events, born=born, regions=regions).visitor(**profile).popular(1, group=group)
    )
    assert (pick.book_id, pick.reason.kind) == (book, kind)


def test_an_average_of_neighbours_is_told_only_when_it_hides_each_one():
    events = [event for reader in range(2, 7) for event in rated({1: 5, 2: 4}, reader)]
    events += [event for reader in range(2, 5) for event in rated({3: 5}, reader)]
    reader = Shop(BOOKS, events).visitor(rated({1: 5}))
    assert {p.book_id: p.reason.stars for p in reader.readers_like_you(5)} == {2: 4, 3: None}


def test_readers_like_you_is_never_one_strangers_list_nor_a_shared_dislike():
    events = [event for reader in range(2, 7) for event in rated({1: 5, 2: 4, 4: 3, 5: 1}, reader)]
    shop = Shop(BOOKS, events + rated({3: 5}, 2))
    assert ids(shop.visitor(rated({1: 5})).readers_like_you(5)) == [2]
    assert shop.visitor(rated({5: 1})).readers_like_you(5) == []


def test_books_with_nothing_in_common_are_not_similar_in_content():
    books = [Book(key, authors=(key // 2,)) for key in range(400)]
    visitor = Shop(books).visitor()
    assert [ids(visitor.similar(key, "content", 5)) for key in (10, 200)] == [[11], [201]]


@pytest.mark.parametrize(("trust", "gamed"), [(1, True), (0.001, False)])
def test_fresh_accounts_cannot_lift_an_obscure_book(trust, gamed):
    books, events = simulated()
    for event in events:
        event.time = NOW - DAY
    shills = [e for n in range(1000, 1500) for e in rated({100: 5, 999: 5}, n, time=NOW)]
    shop = Shop([*books, Book(999)], events + shills)
    weights = np.array([1] * len(events) + [trust] * len(shills), np.float32)
    activity = replace(shop.snapshot.activity, trust=weights)
    shop.use(build(Dataset.of(replace(shop.snapshot, activity=activity)), shop.options))
    visitor = shop.visitor()
    for shelf in (
        *(visitor.recommend(strategy, 10) for strategy in ("popular", "trending", "hybrid")),
        visitor.similar(100, "readers", 3),
    ):
        assert (999 in ids(shelf)) == gamed


def test_a_best_seller_tops_its_leading_genres_and_ends_its_lesser_ones():
    books = [Book(1, genres=(7, 8, 9)), Book(2, genres=(8, 9)), Book(3, genres=(9,))]
    visitor = Shop(books, receipt(1, 1, 2, 3) + receipt(2, 1, 2) + receipt(3, 1)).visitor()
    assert [ids(visitor.popular(5, genre)) for genre in (7, 8, 9)] == [[1], [1, 2], [2, 3, 1]]


@pytest.mark.parametrize(("lines", "reader"), [(20, 0), (300, 0), (300, 7)])
def test_one_long_receipt_does_not_say_that_its_books_go_together(lines, reader):
    order = did(Signal.BOUGHT, *range(1, lines + 1), reader=reader, receipt=2, time=NOW)
    visitor = Shop([Book(key) for key in range(1, 302)], receipt(1, 1, 301) + order).visitor()
    assert ids(visitor.similar(1, "bought_together", 10)) == [301]
    assert visitor.similar(2, "bought_together", 10) == []
    assert 2 in ids(visitor.recommend("trending", 400))
    if (lines, reader) == (300, 0):
        assert visitor.similar(2, "readers", 10) == []


@pytest.mark.parametrize(("stars", "kind"), [(1, "catalogue"), (3, "popular"), (4, "top_rated")])
def test_only_a_good_average_is_a_reason_to_read(stars, kind):
    events = [event for reader in range(1, 7) for event in rated({1: stars}, reader)]
    assert Shop(BOOKS[:1], events).visitor().popular(1)[0].reason.kind == kind
