from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommendations.engine.inputs import Signal
from recommendations.engine.picks import Reason, ReasonKind
from recommendations.engine.recommender import STRATEGIES
from tests.engine.shops import NAN, NOW, Book, Shop, did, genre_of, genre_shop, ids, rated

PERSONAL = STRATEGIES[:5]
SAGA = [
    *(Book(key, series=1, volume=key / 10) for key in (5, 10, 20, 25, 30, 40)),
    Book(13, series=1, volume=1, last_volume=3),
]


@pytest.fixture(scope="module")
def saga():
    return Shop(SAGA)


def offered(recommender, strategy="hybrid"):
    return sorted(ids(recommender.recommend(strategy, 50)))


@pytest.mark.parametrize("strategy", PERSONAL)
@pytest.mark.parametrize(
    ("history", "expected"),
    [
        ([], [10]),
        (rated({5: 5}), [10]),
        (rated({10: 4}), [20]),
        (rated({10: 4, 20: 3}), [25, 30]),
        (rated({30: 5, 10: 5}), [40]),
        (rated({13: 5}), [40]),
        (did(Signal.BORROWED, 10), [20]),
        (did(Signal.VIEWED, 30), [10]),
        (did(Signal.WANTED, 30), [10]),
        (rated({10: 2}), []),
        (rated({10: 5, 20: 1}), []),
        (did(Signal.ABANDONED, 10), []),
        (did(Signal.DISMISSED, 10), []),
    ],
)
def test_a_series_is_offered_in_reading_order(saga, strategy, history, expected):
    assert offered(saga.visitor(history), strategy) == expected


def test_a_series_opens_with_the_earliest_volume_that_the_shop_has():
    assert offered(Shop([Book(key, series=1, volume=key) for key in (3, 4)]).visitor()) == [3]


def test_a_box_set_stands_in_only_for_a_missing_volume(saga):
    assert offered(saga.visitor(hidden=[10])) == [13]
    assert offered(saga.visitor(hidden=[10, 13])) == [20]


def test_a_filter_never_promotes_a_later_volume(saga):
    assert offered(saga.visitor(only=[20, 30])) == []


def test_a_series_in_any_order_offers_every_volume_not_yet_read():
    books = [Book(key, series=1, volume=key, any_order=True) for key in (1, 2, 3, 4)]
    shop = Shop([*books, Book(9, series=1, volume=1, last_volume=3, any_order=True)])
    assert offered(shop.visitor(rated({3: 5}))) == [1, 2, 4]
    assert offered(shop.visitor(rated({9: 5}))) == [4]


def test_a_books_page_offers_no_box_set_that_holds_it():
    books = [Book(key, series=1, volume=key, any_order=True) for key in (1, 2, 3)]
    visitor = Shop([*books, Book(9, series=1, volume=1, last_volume=2, any_order=True)]).visitor()
    assert [9 in ids(visitor.similar(key, "blend", 5)) for key in (1, 2, 3)] == [False, False, True]


@pytest.fixture(scope="module")
def skipped():
    """Readers enter the series of books 11 to 15 anywhere, and read that of 21 to 25 in order."""
    books = [
        Book(10 * series + n, series=series, volume=n, year=2000)
        for series in (1, 2)
        for n in range(1, 6)
    ]
    events = []
    for reader in range(1, 41):
        events += rated({21: 4, 22: 4, 23: 4, 12 + reader % 4: 4}, reader, time=NOW)
    return Shop(books, events)


def test_readers_who_skip_about_let_others_enter_a_series_midway(skipped):
    assert offered(skipped.visitor()) == [11, 12, 13, 14, 15, 21]
    assert offered(skipped.visitor(rated({13: 5}))) == [11, 12, 14, 15, 21]


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_whoever_began_at_the_start_gets_the_next_volume_and_no_later_one(skipped, strategy):
    assert offered(skipped.visitor(rated({11: 5, 21: 5, 22: 5})), strategy) == [12, 23]


def test_a_first_volumes_page_offers_the_second_and_no_later_one(skipped):
    assert sorted(ids(skipped.visitor().similar(11, "blend", 10))) == [12, 21]


def test_staffs_mark_frees_even_a_reader_who_began_at_the_start():
    shop = Shop([Book(key, series=1, volume=key, any_order=True) for key in (1, 2, 3)])
    assert offered(shop.visitor(rated({1: 5}))) == [2, 3]


@pytest.mark.parametrize(
    "history", [rated({21: 1}), did(Signal.ABANDONED, 21), did(Signal.DISMISSED, 21)]
)
def test_the_news_has_any_volume_but_none_of_a_disliked_series(skipped, history):
    assert 25 in offered(skipped.visitor(), "new")
    assert offered(skipped.visitor(history), "new") == [11, 12, 13, 14, 15]
    assert max(ids(skipped.visitor(history).similar(22, "blend", 10))) == 15


def test_continue_series_names_the_series(saga):
    [pick] = saga.visitor(rated({10: 5})).continue_series(5)
    assert (pick.book_id, pick.reason) == (20, Reason(ReasonKind.NEXT_IN_SERIES, series_id=1))
    assert saga.visitor().continue_series(5) == []


def test_a_book_page_goes_on_from_its_own_volume(saga):
    assert sorted(ids(saga.visitor().similar(30, "blend", 10))) == [10, 40]


@pytest.mark.parametrize("strategy", PERSONAL)
def test_nothing_known_hidden_or_muted_is_offered(strategy):
    signals = [signal for signal in Signal if signal not in (Signal.RATED, Signal.VIEWED)]
    history = rated({100: 5})
    for book, signal in enumerate(signals, 101):
        history += did(signal, book)
    reader = genre_shop().visitor(
        history, hidden=[110], muted_genre_ids=[2], muted_author_ids=[111]
    )
    expected = {book.id for book in genre_shop().books if genre_of(book.id) != 2}
    assert set(ids(reader.recommend(strategy, 500))) == expected - {*range(100, 108), 110, 111, 131}


@pytest.fixture(scope="module")
def lopsided():
    """The best books are all by one author, or of one series."""
    books = [
        *(Book(key, authors=(key + 100, 1)) for key in range(1, 21)),
        *(Book(key, series=1, volume=key, any_order=True) for key in range(21, 41)),
        *(Book(key, authors=(key,)) for key in range(41, 81)),
    ]
    stars = {key: 5 if key <= 40 else 3 for key in range(1, 81)}
    return Shop(books, [event for reader in range(1, 6) for event in rated(stars, reader)])


@pytest.mark.parametrize("strategy", PERSONAL)
def test_any_ten_hold_two_of_a_series_and_three_by_an_author_across_pages(lopsided, strategy):
    shelf = []
    for _ in range(6):
        shelf += ids(lopsided.visitor(rated({1: 5})).recommend(strategy, 7, shown=shelf))
    assert shelf == ids(lopsided.visitor(rated({1: 5})).recommend(strategy, 42))
    assert len(set(shelf)) == 42
    for start in range(33):
        kinds = Counter((key - 1) // 20 for key in shelf[start : start + 10])
        assert kinds[0] <= 3
        assert kinds[1] <= 2


@pytest.mark.parametrize("strategy", PERSONAL)
def test_a_shelf_stays_full_when_a_filter_leaves_one_author(lopsided, strategy):
    assert len(lopsided.visitor(only=range(1, 21)).recommend(strategy, 10)) == 10


def test_no_book_appears_twice_on_a_page():
    reader = genre_shop().reader(4)
    page = ids(reader.more_from_authors(2))
    page += ids(reader.recommend("hybrid", 5, avoid=page))
    page += ids(reader.because_you_liked(reader.liked_books(1)[0], 5, avoid=page))
    page += ids(reader.readers_like_you(5, avoid=page))
    page += ids(reader.popular(5, reader.top_genres(1)[0], avoid=page))
    assert len(page) == len(set(page)) == 22


@st.composite
def shops_and_histories(draw):
    kinds = st.tuples(st.integers(0, 3), st.integers(1, 6), st.sets(st.integers(1, 5), max_size=2))
    books = [
        Book(key, tuple(authors), series=series, volume=volume if series else NAN)
        for key, (series, volume, authors) in enumerate(draw(st.lists(kinds, max_size=30)), 1)
    ]
    keys = st.integers(1, 30)
    history = draw(st.dictionaries(keys, st.sampled_from([1, 3, 5]), max_size=6))
    return books, history, draw(st.sets(keys, max_size=5))


def due_volumes(books, stars, hidden):
    """The rules as a bookseller would state them, one series at a time."""
    due = {book.id for book in books if not book.series}
    for series in (1, 2, 3):
        volumes = [book for book in books if book.series == series]
        read = [book for book in volumes if book.id in stars]
        furthest = max((book.volume for book in read), default=0)
        if sum(stars[book.id] - 2.5 for book in read) < 0 or any(
            stars[book.id] < 2.5 for book in read if book.volume == furthest
        ):
            continue
        ahead = [book for book in volumes if book.volume > furthest and book.id not in hidden]
        due |= {book.id for book in ahead if book.volume == min(b.volume for b in ahead)}
    return due - {*stars, *hidden}


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(shops_and_histories(), st.sampled_from(PERSONAL))
def test_any_shelf_has_exactly_the_eligible_books_and_breaks_a_limit_last(case, strategy):
    books, stars, hidden = case
    reader = Shop(books).visitor(rated(stars), hidden=list(hidden))
    shelf = [books[key - 1] for key in ids(reader.recommend(strategy, 99))]
    assert sorted(book.id for book in shelf) == sorted(due_volumes(books, stars, hidden))

    def fits(book, before):
        authors = Counter(author for other in before for author in other.authors)
        of_series = sum(other.series == book.series != 0 for other in before)
        return of_series < 2 and all(authors[author] < 3 for author in book.authors)

    for place, book in enumerate(shelf):
        before = shelf[max(place - 9, 0) : place]
        assert fits(book, before) or not any(fits(other, before) for other in shelf[place:])


@pytest.mark.parametrize(
    ("details", "offered"),
    [
        ({"title": "Animal Farm / 1984"}, False),
        ({"title": "Tolkien 4-Book Boxed Set: The Hobbit"}, False),
        ({"title": "The Millennium Trilogy", "series": 7, "volume": 1, "last_volume": 3}, False),
        ({"title": "The Complete Novels"}, False),
        ({"title": "Tides: A Trilogy in Four Parts"}, False),
        ({"title": "Collected Poems, 1909-1962"}, False),
        ({"title": "The Complete Father Brown"}, False),
        ({"title": "Tides: #1-4"}, False),
        ({"title": "Five Great Novels"}, False),
        ({"title": "Œuvres complètes"}, False),
        ({"title": "The Complete Guide to Knots"}, True),
        ({"title": "The Collector"}, True),
        ({"title": "Wool Omnibus", "series": 7, "volume": 1}, True),
        ({"title": "Burmese Days / George Orwell"}, True),
        ({"title": "Red Mars (Mars Trilogy)"}, True),
        ({"title": "Red Mars: The Mars Trilogy"}, True),
    ],
)
def test_a_collection_of_unknown_contents_is_not_for_its_authors_readers(details, offered):
    own = [
        Book(1, (1,), title="1984"),
        Book(2, (1,), **details),
        Book(4, (1,), title="Animal Farm"),
    ]
    shop = Shop([*own, Book(3, authors=(2,))])
    assert (2 in ids(shop.visitor(rated({1: 5})).recommend("hybrid", 5))) == offered
    assert (2 in ids(shop.visitor().similar(1, "content", 5))) == offered
    assert 2 in ids(shop.visitor(rated({3: 5})).recommend("hybrid", 5))


@pytest.mark.parametrize(
    ("title", "left"),
    [
        ("Animal Farm / 1984", {4, 6}),
        ("Two Novels: 1984, Burmese Days", {3, 6}),
        ("The Big Guide to Tides", {1, 3, 4}),
        ("The Complete Novels", set()),
        ("Collected Essays", {1, 3, 4, 6}),
    ],
)
def test_a_collections_reader_is_not_offered_what_its_title_says_it_holds(title, left):
    titles = {1: "1984", 2: title, 3: "Animal Farm", 4: "Burmese Days"}
    own = [Book(pk, (1,), title=name) for pk, name in titles.items()]
    first = Book(6, (1,), title="The Guide to Tides", series=1, volume=1)
    shop = Shop([*own, Book(5, (2,), title="Animal Farm"), first])
    assert set(ids(shop.visitor(rated({2: 5})).recommend("hybrid", 9))) == {5, *left}


def test_an_unnumbered_box_set_is_not_for_the_readers_of_its_series():
    shop = Shop([Book(1, (1,), series=1, volume=1), Book(2, (1,), series=1, title="Tides Box Set")])
    assert offered(shop.visitor(rated({1: 5}))) == []
    assert shop.visitor().similar(1, "blend", 5) == []


@pytest.mark.parametrize(
    ("title", "offered"), [("The Big Guide to Tides", False), ("Guide to Tides Ahoy", True)]
)
def test_an_omnibus_may_be_called_after_the_first_volume(title, offered):
    first = Book(1, (1,), title="The Guide to Tides", series=1, volume=1)
    shop = Shop([first, Book(2, (1,), title=title), Book(3, authors=(2,))])
    assert (2 in ids(shop.visitor(rated({1: 5})).recommend("hybrid", 5))) == offered
