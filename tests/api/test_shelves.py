from datetime import date

import pytest
from django.test import Client

from bookstore.catalog.models import Book, Edition
from bookstore.catalog.refresh import refresh_books
from bookstore.core.models import Revision, Shop
from bookstore.readers.accounts import delete_reader
from bookstore.readers.models import Reader
from recommendations.engine.recommender import STRATEGIES
from recommendations.models import StaffShelf
from tests.api.clients import Api, ids, ok, wrong_fields
from tests.factories import make_book, make_reader, rate
from tests.shops import build_model, make_small_shop
from tests.storefront.pages import books_on

FAN = "/readers/fantasy-fan-0"


@pytest.fixture
def shop(db):
    return make_small_shop()


def genres(shelf):
    return [pick["book"]["genre"] for pick in shelf["results"]]


def test_a_new_customers_first_rating_changes_their_next_shelf(shop, back_end):
    assert len(back_end.read("/readers/new/recommendations/")["results"]) == 10
    for customer, book, genre in [("a", "dragon-3", "fantasy"), ("b", "heart-3", "romance")]:
        ok(back_end.put(f"/readers/{customer}/ratings/{book}/", {"stars": 5}))
        shelf = back_end.read(f"/readers/{customer}/recommendations/", limit=4)
        assert genres(shelf) == [genre] * 4
        assert book not in ids(shelf["results"])
        assert shelf["model_version"] is not None
    reasons = [pick["reason"] for pick in back_end.pages("/readers/b/recommendations/", limit=40)]
    because = next(reason for reason in reasons if reason["book"])
    assert because["book"] == {"id": "heart-3", "title": "Heart 3"}
    assert "Heart 3" in because["text"]


def test_a_favourite_genre_fills_a_newcomers_shelf(shop, back_end):
    for genre in ("romance", "fantasy"):
        profile = ok(back_end.patch("/readers/7/", {"favourite_genres": [genre]}))
        assert profile["favourite_genres"] == [genre]
        assert genres(back_end.read("/readers/7/recommendations/", limit=2)) == [genre] * 2


def test_me_and_the_back_end_get_the_same_shelves_by_every_strategy(shop, back_end):
    ann = make_reader("ann", external_id="7")
    rate(ann, shop.fantasy[0])
    for strategy in STRATEGIES:
        mine = Api.with_token(ann).read("/me/recommendations/", strategy=strategy)
        theirs = back_end.read("/readers/7/recommendations/", strategy=strategy)
        assert ids(mine["results"]) == ids(theirs["results"])
        assert mine["shelf"] == strategy.replace("hybrid", "for-you")


def test_every_kind_of_shelf_is_still_full_after_filtering(shop, nobody, back_end):
    for book in shop.romance[:4]:
        Edition.objects.create(book=book, quantity=0)
    refresh_books(book.pk for book in shop.romance)
    asked = {"genre": ["romance"], "in_stock": True, "exclude": ["heart-4", "heart-5"], "limit": 10}
    for shelf in [
        back_end.read(f"{FAN}/recommendations/", **asked),
        back_end.read(f"{FAN}/shelves/", **asked)["shelves"][0],
        nobody.read("/shelves/popular/", **asked),
        nobody.read("/books/dragon-0/similar/", **asked),
        ok(nobody.post("/recommendations/", {"basket": ["dragon-0"], **asked})),
    ]:
        assert set(ids(shelf["results"])) == {f"heart-{number}" for number in range(6, 16)}


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("query", "field"),
    [
        ({"genre": "fantsy"}, "genre[0]"),
        ({"strategy": "hybird"}, "strategy"),
        ({"exclude": ["dune", "dnue"]}, "exclude[1]"),
        ({"in_stock": "maybe"}, "in_stock"),
        ({"limit": 101}, "limit"),
    ],
)
def test_a_misspelt_value_is_an_error_and_not_an_empty_list(back_end, query, field):
    make_book(public_id="dune", genres=["Fantasy"])
    assert wrong_fields(back_end.get("/readers/7/recommendations/", **query)) == [field]


def test_paging_repeats_no_book_even_if_ratings_and_the_model_change(shop, back_end):
    first = back_end.read(f"{FAN}/recommendations/", limit=5)
    rate(shop.fantasy_fans[0], shop.romance[0])
    build_model()
    books = ids(first["results"] + back_end.pages(first["next"]))
    assert len(books) == len(set(books))
    assert set(books) | {"heart-0"} == {book.public_id for book in shop.fantasy[8:] + shop.romance}


def test_the_home_shelves_share_no_book_and_each_leads_on(shop, back_end):
    shelves = back_end.read(f"{FAN}/shelves/", limit=3)["shelves"]
    books = [book for shelf in shelves for book in ids(shelf["results"])]
    assert shelves[0]["title"] == "For you"
    assert len(shelves) > 2
    assert len(books) == len(set(books))
    for shelf in filter(lambda shelf: shelf["next"], shelves):
        more = back_end.read(shelf["next"])
        assert more["shelf"] == shelf["shelf"]
        assert not set(ids(more["results"])) & set(ids(shelf["results"]))


def test_a_basket_or_ratings_give_picks_and_store_nothing(shop, nobody):
    before = Revision.current()
    basket = {"basket": ["heart-1", "heart-2"], "limit": 4}
    first = ok(nobody.post("/recommendations/", basket))
    second = ok(nobody.post(first["next"], basket))
    assert genres(first) == ["romance"] * 4
    assert len({*ids(first["results"] + second["results"]), "heart-1", "heart-2"}) == 10
    ratings = [{"book_id": "dragon-1", "stars": 5}, {"book_id": "heart-1", "stars": 1}]
    rated = ok(nobody.post("/recommendations/", {"ratings": ratings, "limit": 4}))
    assert genres(rated) == ["fantasy"] * 4
    assert Revision.current() == before


def test_what_is_no_book_in_a_basket_is_passed_over_and_named(shop, nobody):
    plain = ok(nobody.post("/recommendations/", {"basket": ["heart-1"]}))
    mixed = ok(nobody.post("/recommendations/", {"basket": ["TOTE", "heart-1", "mug", "TOTE"]}))
    assert (plain["unknown"], mixed["unknown"]) == ([], ["TOTE", "mug"])
    assert mixed["results"] == plain["results"]
    rated = {"ratings": [{"book_id": "TOTE", "stars": 5}]}
    assert wrong_fields(nobody.post("/recommendations/", rated)) == ["ratings[0]"]


def test_a_shop_with_no_model_has_shelves_with_something_to_buy(nobody):
    Shop(buy_url="https://shop.example/buy/{sku}", currency="EUR").save()
    editions = [
        {"sku": "sold out", "price": "1", "quantity": 0},
        {"sku": "hard", "price": "20"},
        {"sku": "soft/1", "price": "8.5", "format": "Paperback"},
    ]
    make_book(editions=editions)
    shelf = nobody.read("/shelves/popular/")
    assert shelf["model_version"] is None
    assert shelf["results"][0]["book"]["offer"] == {
        "sku": "soft/1",
        "isbn": None,
        "format": "Paperback",
        "price": "8.50",
        "currency": "EUR",
        "url": "https://shop.example/buy/soft%2F1",
    }


def test_a_staff_shelf_is_served_only_while_it_runs(nobody):
    book = make_book(public_id="dune")
    for slug, start in [("summer", None), ("surprise", date(2999, 1, 1))]:
        shelf = StaffShelf.objects.create(title=slug, slug=slug, starts_on=start)
        shelf.picks.create(book=book, note="Our favourite")
    Revision.bump(Revision.Topic.DISPLAY)
    assert nobody.read("/shelves/summer/")["results"][0]["reason"]["text"] == "Our favourite"
    assert [shelf["title"] for shelf in nobody.read("/shelves/")["shelves"]] == ["summer"]
    for name in ("surprise", f"staff-{shelf.pk}", "populr"):
        assert nobody.get(f"/shelves/{name}/").status_code == 404


def test_a_strategy_leads_the_home_page_and_every_shelf_still_leads_on(shop, back_end, nobody):
    shelves = back_end.read(f"{FAN}/shelves/", strategy="content", limit=3)["shelves"]
    alone = back_end.read(f"{FAN}/recommendations/", strategy="content", limit=3)
    assert (shelves[0]["shelf"], ids(shelves[0]["results"])) == ("content", ids(alone["results"]))
    assert "for-you" not in [shelf["shelf"] for shelf in shelves]
    books = [book for shelf in shelves for book in ids(shelf["results"])]
    assert len(books) == len(set(books)) > 3
    for shelf in filter(lambda shelf: shelf["next"], shelves):
        assert back_end.read(shelf["next"])["shelf"] == shelf["shelf"]
    public = nobody.read("/shelves/", strategy="popular", limit=3)["shelves"]
    assert [shelf["shelf"] for shelf in public].count("popular") == 1


def test_a_named_shelf_takes_only_a_strategy_that_it_can_follow(back_end):
    assert back_end.read(f"{FAN}/shelves/for-you/", strategy="item")["shelf"] == "item"
    for strategy in ("hybrid", "popular"):
        assert back_end.read("/shelves/popular/", strategy=strategy)["shelf"] == "popular"
    assert wrong_fields(back_end.get("/shelves/popular/", strategy="item")) == ["strategy"]


def test_taste_and_predictions_follow_the_ratings(shop, back_end):
    assert back_end.read(f"{FAN}/taste/")["genres"][0]["slug"] == "fantasy"
    [prediction] = back_end.read(f"{FAN}/predictions/", book_id="dragon-9")["results"]
    assert prediction["book_id"] == "dragon-9"
    assert 3.5 < prediction["predicted_stars"] <= 5


def test_similar_readers_are_only_the_shops_own_living_customers(shop, back_end):
    member = make_reader("ann")
    for book in shop.fantasy[:8]:
        rate(member, book)
    build_model()
    delete_reader(reader=Reader.objects.get(external_id="fantasy-fan-1"))
    names = {row["external_id"] for row in back_end.read(f"{FAN}/similar/")["results"]}
    assert "fantasy-fan-7" in names
    assert names <= {f"fantasy-fan-{number}" for number in range(2, 8)}


def test_a_hidden_book_is_in_no_answer(db, back_end):
    shop = make_small_shop(model=False)
    book = make_book(
        "Zebra", public_id="zebra", authors=["Zebra"], series="Zebra", genres=["Fantasy"]
    )
    for fan in shop.fantasy_fans[:6]:
        rate(fan, book)
    ok(back_end.put(f"{FAN}/statuses/zebra/", {"status": "read"}))
    build_model()
    addresses = ["/books/?limit=100", "/books/?q=zebra", "/books/?book_id=zebra", "/authors/"]
    addresses += ["/series/", "/shelves/", "/shelves/popular/", "/books/dragon-3/similar/?limit=50"]
    addresses += [f"{FAN}/{rest}/" for rest in ("ratings", "statuses", "taste")]
    addresses += [
        "/readers/fantasy-fan-7/recommendations/?limit=50",
        f"/shelves/because-{book.pk}/",
    ]
    addresses += [f"/authors/{book.authors.get().pk}/", f"/series/{book.series_id}/"]
    addresses += ["/books/zebra/", f"{FAN}/ratings/zebra/", f"{FAN}/predictions/?book_id=zebra"]

    def showing():
        answers = {address: back_end.get(address) for address in addresses}
        return [
            at
            for at, got in answers.items()
            if got.status_code == 200 and "zebra" in got.text.lower()
        ]

    assert showing() == addresses
    Book.objects.filter(pk=book.pk).update(hidden=True)
    refresh_books([book.pk])
    assert showing() == []
    assert "Zebra" not in back_end.get(f"{FAN}/shelves/").text
    assert back_end.get("/books/zebra/similar/").status_code == 404


def test_shelves_and_the_list_of_books_take_the_same_filters(nobody):
    for name, genres, pages, price in [
        ("both", ["Sea", "War"], 100, "8"),
        ("long", ["Sea", "War"], 600, "8"),
        ("dear", ["Sea", "War"], 100, "30"),
        ("sea", ["Sea"], 100, "8"),
    ]:
        make_book(public_id=name, genres=genres, editions=[{"pages": pages, "price": price}])
    asked = {"genre_all": ["sea", "war"], "length": "short", "max_price": 9.5}
    for answer in [
        nobody.read("/books/", **asked),
        nobody.read("/shelves/popular/", **asked),
        ok(nobody.post("/recommendations/", {"basket": [], **asked})),
    ]:
        assert ids(answer["results"]) == ["both"]
    assert wrong_fields(nobody.get("/shelves/popular/", max_price="cheap")) == ["max_price"]
    page = Client().get("/shelves/popular/", asked)
    assert len(books_on(page)) == 1
