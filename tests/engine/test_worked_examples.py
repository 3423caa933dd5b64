"""The classic methods against answers worked by hand. Scales of ten are halved into stars."""

from dataclasses import replace

import numpy as np
import pytest

from recommendations.engine.options import Options
from tests.engine.shops import PLAIN, Book, Shop, ids, rated


def table_shop(table, books, options=PLAIN):
    events = [event for reader, row in table.items() for event in rated(row, reader)]
    return Shop([Book(key) for key in range(1, books + 1)], events, options)


def close(value):
    return pytest.approx(value, abs=1e-4)


ITEMS = {1: {1: 4, 2: 5, 3: 2}, 2: {1: 3, 2: 2, 4: 5}, 3: {2: 3, 3: 5, 4: 2}}
READERS = {
    1: {1: 4.5, 3: 4},
    2: {1: 1, 2: 4.5, 3: 2.5, 4: 2.5, 5: 3.5},
    3: {2: 4, 3: 3.5, 5: 4},
    4: {2: 3, 3: 4.5, 4: 2},
}


def test_book_similarity_is_the_cosine_of_columns():
    rows = np.arange(4)
    assert table_shop(ITEMS, 4).model.similar.between(rows, rows) == close(
        np.array(
            [
                [0, 0.8436, 0.2971, 0.5571],
                [0.8436, 0, 0.7531, 0.4820],
                [0.2971, 0.7531, 0, 0.3448],
                [0.5571, 0.4820, 0.3448, 0],
            ]
        )
    )


@pytest.mark.parametrize(
    ("reader", "book", "stars"), [(1, 4, 3.8499), (2, 3, 2.9545), (3, 1, 3.0219)]
)
def test_item_based_predicts_the_weighted_mean_of_unrated_books(reader, book, stars):
    [pick] = table_shop(ITEMS, 4).reader(reader).recommend("item", 10)
    assert (pick.book_id, pick.predicted_stars) == (book, close(stars))


def test_item_based_divides_only_by_the_books_that_the_reader_rated():
    visitor = table_shop(ITEMS, 4).visitor(rated({1: 4}))
    assert [pick.predicted_stars for pick in visitor.recommend("item", 10)] == close([4, 4, 4])


def test_reader_similarity_is_the_cosine_over_shared_books():
    found = table_shop(READERS, 5).reader(4).similar_readers(10)
    assert found == [(1, close(1)), (3, close(0.9654)), (2, close(0.9015))]


def test_user_based_divides_by_those_who_rated_each_book():
    picks = table_shop(READERS, 5).reader(4).recommend("user", 10)
    assert [(p.book_id, 2 * p.predicted_stars) for p in picks] == [
        (5, close(7.5171)),
        (1, close(5.6812)),
    ]


def test_shrinkage_demotes_a_perfect_match_on_one_book():
    shop = table_shop(READERS, 5, replace(PLAIN, shrinkage=10))
    assert [reader for reader, _ in shop.reader(4).similar_readers(10)] == [2, 3, 1]


def test_euclidean_similarity_falls_with_the_gap_in_stars():
    euclidean = replace(PLAIN, similarity="euclidean")
    readers = dict(table_shop(READERS, 5, euclidean).reader(4).similar_readers(10))
    assert (readers[1], readers[3]) == close((1 / 1.5, 1 / 2))
    books = table_shop(ITEMS, 4, euclidean).model.similar.between(np.array([0]), np.arange(4))
    assert books[0] == close([0, 1 / 2, 1 / 3, 1 / 3])


COMEDY, ADVENTURE, MYSTERY, FANTASY = 1, 2, 3, 4
GENRES = [
    (ADVENTURE,),
    (COMEDY, MYSTERY, FANTASY),
    (ADVENTURE, MYSTERY, FANTASY),
    (COMEDY, MYSTERY),
    (COMEDY, ADVENTURE),
    (MYSTERY,),
    (COMEDY, MYSTERY, FANTASY),
]
BOOKS = [Book(key, genres=genres) for key, genres in enumerate(GENRES, 1)]


def test_a_book_scores_the_sum_of_its_genres_shares():
    reader = Shop(BOOKS, options=PLAIN).visitor(rated({1: 1, 2: 5, 3: 4, 4: 3.5}))
    shares = {MYSTERY: 25 / 70, FANTASY: 18 / 70, COMEDY: 17 / 70, ADVENTURE: 10 / 70}
    assert reader.taste().genres == close(shares)
    picks = [(pick.book_id, pick.score * 70) for pick in reader.recommend("content", 10)]
    assert picks == [(7, close(60)), (5, close(27)), (6, close(25))]


def test_by_default_a_low_rating_counts_against_its_genres():
    genres = Shop(BOOKS).visitor(rated({1: 1, 6: 5})).taste().genres
    assert genres[ADVENTURE] < 0 < genres[MYSTERY]


def test_popular_is_the_weighted_average_rating():
    events = rated({1: 5})
    for reader in range(200):
        events += rated({2: 5 if reader < 80 else 4}, reader + 2)
    for reader in range(121):  # These bring the catalogue's mean to 3.5.
        events += rated({3: 2}, reader + 2)
    shop = Shop([Book(1), Book(2), Book(3)], events, Options(prior_ratings=10))
    picks = [(pick.book_id, pick.score) for pick in shop.visitor().recommend("popular", 2)]
    assert picks == [(2, close(4.3571)), (1, close(3.6364))]


def test_a_genre_has_every_book_that_lists_it_first_or_not():
    visitor = Shop(BOOKS).visitor()
    assert sorted(ids(visitor.popular(10, genre_id=FANTASY))) == [2, 3, 7]
    assert visitor.popular(10, genre_id=99) == []
