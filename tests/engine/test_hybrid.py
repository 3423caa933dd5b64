"""What a reader can count on, with the default weights and with learned ones."""

from collections import Counter

import numpy as np
import pytest

from recommendations.engine.hybrid.ranker import Ranker
from recommendations.engine.inputs import Signal
from recommendations.engine.picks import Reason, ReasonKind
from recommendations.engine.stages import add_books
from tests.engine.shops import (
    DAY,
    NOW,
    Book,
    Shop,
    catalogue,
    did,
    genre_of,
    genre_shop,
    ids,
    rated,
)


@pytest.fixture(params=[False, True], ids=["default", "learned"])
def shop(request):
    return genre_shop(learned=request.param)


def genres(picks):
    return Counter(genre_of(book) for book in ids(picks))


def score(reader, book):
    return reader.explain(book).score


@pytest.mark.parametrize("genre", [1, 3])
@pytest.mark.parametrize("signal", [Signal.BOUGHT, Signal.BORROWED, Signal.WANTED, Signal.READ])
def test_one_book_turns_the_shelf(shop, genre, signal):
    picks = shop.visitor(did(signal, 100 * genre)).recommend("hybrid", 10)
    assert genres(picks)[genre] >= 8


@pytest.mark.parametrize("genre", [1, 2, 3, 4])
def test_a_chosen_genre_helps_before_any_rating(shop, genre):
    reader = shop.visitor(favourite_genre_ids=[genre])
    picks = reader.recommend("hybrid", 10)
    assert genres(picks) == {genre: 10}
    assert {pick.reason for pick in picks} == {Reason(ReasonKind.GENRE, genre_id=genre)}
    assert reader.top_genres(3) == [genre]


@pytest.mark.parametrize("others", [{}, {200: 4, 201: 5}])
def test_five_stars_pull_neighbours_up_and_one_star_pushes_them_down(shop, others):
    loved, unknown, hated = (
        score(shop.visitor(rated(others | stars)), 120) for stars in ({100: 5}, {}, {100: 1})
    )
    assert loved > unknown > hated


def test_first_books_lift_their_genre_until_the_reader_is_established(shop):
    def lift(count):
        hybrid = shop.visitor(rated(dict.fromkeys(range(100, 100 + count), 5)))._hybrid
        scored = hybrid.score(shop.model.rows_of([139, 239]))
        return scored.scores - Ranker.load(shop.arrays)(scored.features)

    assert lift(5)[0] > lift(10)[0] > 0.5
    assert [lift(5)[1], *lift(15)] == pytest.approx([0, 0, 0], abs=1e-5)


def test_not_interested_pushes_neighbours_down(shop):
    assert score(shop.visitor(did(Signal.DISMISSED, 100)), 120) < score(shop.visitor(), 120)


def test_a_look_is_a_weak_and_fading_signal(shop):
    looked = shop.visitor(did(Signal.VIEWED, 100, time=NOW))
    long_ago = shop.visitor(did(Signal.VIEWED, 100, time=NOW - 30 * DAY))
    assert genres(looked.recommend("hybrid", 10))[1] >= 5
    assert score(long_ago, 120) == pytest.approx(score(shop.visitor(), 120), abs=0.05)
    mixed = shop.visitor(rated({200: 5}, time=NOW - DAY) + did(Signal.VIEWED, 100, time=NOW))
    assert genres(mixed.recommend("hybrid", 10))[2] >= 8


def test_the_order_of_onboarding_taps_means_nothing(shop):
    taps = rated({100: 5, 200: 5, 300: 4, 101: 5}, in_order=False)
    shelves = [ids(shop.visitor(order).recommend("hybrid", 10)) for order in (taps, taps[::-1])]
    assert shelves[0] == shelves[1]


def test_a_reason_names_the_book_behind_the_pick(shop):
    picks = shop.visitor(rated({100: 5, 200: 4, 300: 1})).recommend("hybrid", 30)
    named = [pick for pick in picks if pick.reason.kind == ReasonKind.RATED]
    assert named
    for pick in named:
        expected = {1: (100, 5), 2: (200, 4)}[genre_of(pick.book_id)]
        assert (pick.reason.book_id, pick.reason.stars) == expected


def test_explain_owns_up_to_a_dislike(shop):
    assert shop.visitor(rated({100: 1})).explain(120).reason == Reason(ReasonKind.DISLIKED, 100)


def test_explain_blames_no_dislike_that_has_nothing_to_do_with_the_book(shop):
    reader = shop.visitor(rated({100: 1}))
    others = [book for book in shop.model.book_ids.tolist() if genre_of(book) != genre_of(100)]
    assert ReasonKind.DISLIKED not in {reader.explain(book).reason.kind for book in others}


def test_predicted_stars_follow_the_readers_view_of_an_author(shop):
    guesses = [shop.visitor(rated({100: s, 200: 6 - s})).predict_stars([120]) for s in (5, 1)]
    assert guesses[0] > guesses[1] + 0.5


def test_affinity_puts_the_readers_genre_first(shop):
    order = np.argsort(-shop.visitor(rated({300: 5, 301: 5})).affinity())
    assert {genre_of(book) for book in shop.model.book_ids[order[:20]]} == {3}


def test_onboarding_is_varied_until_genres_are_chosen(shop):
    assert len(genres(shop.visitor().onboarding(8))) == 4
    assert genres(shop.visitor(favourite_genre_ids=[2]).onboarding(8))[2] >= 5


def test_a_book_added_since_the_build_can_be_recommended(shop):
    grown = Shop([])
    grown.use(
        add_books(shop.arrays, catalogue([Book(900, authors=(100,), genres=(1,), year=1986)]))
    )
    assert set(ids(grown.visitor().similar(900, "content", 2))) == {100, 120}
    assert 900 in ids(grown.visitor().similar(100, "content", 2))
    assert 900 in ids(grown.visitor(rated({100: 5, 120: 5})).recommend("hybrid", 40))
    with pytest.raises(ValueError, match="higher ids"):
        add_books(shop.arrays, catalogue([Book(1)]))


def test_the_shelf_keeps_to_the_readers_language():
    books = [Book(key, genres=(1,), language="en" if key % 2 else "fr") for key in range(1, 41)]
    picks = Shop(books).visitor(rated({2: 5, 4: 5})).recommend("hybrid", 10)
    assert {book % 2 for book in ids(picks)} == {0}


def test_one_dud_counts_for_less_among_loved_books_like_it(shop):
    def push(liked):
        return -shop.visitor(rated(dict.fromkeys(liked, 5) | {100: 1})).signals([120])[0][
            "adds_dislikes"
        ]

    assert push([101, 102, 103]) < push([201, 202, 203])


def test_a_book_still_being_read_is_neither_offered_nor_liked(shop):
    reader = shop.visitor(did(Signal.READING, 100))
    picks = reader.recommend("hybrid", 200)
    assert 100 not in {*ids(picks), *(pick.reason.book_id for pick in picks)}
    assert reader.liked_books(1) == reader.top_genres(1) == []


@pytest.mark.parametrize("opinions", [{}, {201: 1}])
def test_a_look_is_not_called_liking_a_genre(opinions):
    reader = genre_shop().visitor(rated(opinions) + did(Signal.VIEWED, 200))
    assert ReasonKind.GENRE not in {pick.reason.kind for pick in reader.recommend("hybrid", 200)}


@pytest.mark.parametrize("signal", [Signal.VIEWED, Signal.WANTED, Signal.BOUGHT])
def test_nobody_shares_the_taste_of_a_reader_who_has_liked_nothing(signal):
    reader = genre_shop().visitor(did(signal, 200, 201))
    picks = reader.readers_like_you(10) + reader.recommend("user", 10)
    claimed = ReasonKind.READERS_LIKE_YOU in {pick.reason.kind for pick in picks}
    assert claimed == (signal == Signal.BOUGHT)


def test_similar_readers_average_is_given_only_when_it_is_high():
    events = [event for n in range(1, 7) for event in rated({1: 5, 2: 3, 3: 4}, n)]
    picks = Shop([Book(1), Book(2), Book(3)], events).visitor(rated({1: 5})).recommend("user", 2)
    assert [(pick.book_id, pick.reason.stars) for pick in picks] == [(3, 4), (2, None)]
