import pytest

from bookstore.storefront.views import finding
from tests.factories import make_book, make_reader, rate
from tests.shops import make_small_shop

pytestmark = pytest.mark.django_db


def shown(client, path, **query):
    return [card.title for card in client.get(path, query).context["books"].values()]


def test_filters_and_sorts_apply_to_browse_and_search(client):
    make_book("Sea Song", genres=["Poetry"], year=1990, editions=[{"pages": 80}])
    make_book("Sea Wolf", genres=["Adventure"], year=1904, editions=[{"pages": 300}])
    make_book("Snow", genres=["Poetry"], year=2001, language="ja", editions=[{"quantity": 0}])
    assert shown(client, "/browse/", genre="poetry", sort="newest") == ["Snow", "Sea Song"]
    assert shown(client, "/browse/", length="medium") == ["Sea Wolf"]
    assert shown(client, "/browse/", language="ja") == ["Snow"]
    assert shown(client, "/browse/", year_from=1950, in_stock="on") == ["Sea Song"]
    assert shown(client, "/search/", q="sea", sort="oldest") == ["Sea Wolf", "Sea Song"]
    assert shown(client, "/search/", q="sea", genre="poetry") == ["Sea Song"]


def test_a_senseless_filter_is_named_and_the_rest_apply(client):
    make_book("Old", year=1800)
    make_book("New", year=2000)
    query = {"year_from": 1900, "year_to": "9" * 40, "genre": "\x00", "sort": "for-me", "page": "x"}
    assert shown(client, "/browse/", **query) == ["New"]
    assert "“year to” filter was left out" in client.get("/browse/", query).text


def test_another_order_keeps_the_query_and_the_filters_and_starts_again(client):
    make_book("Salt & Sea", genres=["Poetry"])
    page = client.get(
        "/search/", {"sort": "popular", "q": "salt & sea", "genre": "poetry", "page": 2}
    )
    assert 'href="?q=salt+%26+sea&amp;genre=poetry&amp;sort=title"' in page.text
    assert 'href="?sort=title"' in client.get("/browse/").text


def test_a_page_past_the_end_is_the_last(client, monkeypatch):
    monkeypatch.setattr(finding, "PAGE_SIZE", 2)
    for title in "ABC":
        make_book(title)
    assert [shown(client, "/browse/", page=page) for page in (1, 2, 99)] == [
        ["A", "B"],
        ["C"],
        ["C"],
    ]


def test_markup_in_a_query_or_a_title_stays_text(client):
    make_book("<img src=x> Dune", authors=["<img src=x>"])
    for path in ("/search/", "/search/suggestions/"):
        page = client.get(path, {"q": '"><img src=x>'}).text
        assert "Dune" in page
        assert "<img src=x" not in page


def test_best_for_me_follows_the_readers_ratings(client):
    shop = make_small_shop()
    make_book("Just Arrived")
    for name, liked, word in (("ada", shop.romance, "Heart"), ("bob", shop.fantasy, "Dragon")):
        reader = make_reader(name)
        for book in liked[:3]:
            rate(reader, book)
        client.force_login(reader.user)
        titles = shown(client, "/browse/", sort="for-me")
        assert {title.split()[0] for title in titles[:5]} == {word}
        assert len(titles) == 33


def test_best_for_me_works_before_there_is_a_model(client):
    make_book("Emma")
    client.force_login(make_reader("ada").user)
    assert shown(client, "/browse/", sort="for-me") == ["Emma"]


def test_queries_are_bounded(client, django_assert_max_num_queries):
    shop, reader = make_small_shop(), make_reader("ada")
    for book in shop.fantasy:
        rate(reader, book)
    client.force_login(reader.user)
    for path, most in {
        "/search/suggestions/?q=drag": 2,
        "/search/?q=dargon": 6,
        "/browse/?genre=fantasy": 6,
        "/browse/?sort=for-me": 9,
    }.items():
        client.get(path)
        with django_assert_max_num_queries(most):
            assert "Dragon" in client.get(path).text


@pytest.mark.parametrize("query", ["discworld 4", "discworld book 4", "diskworld #4"])
def test_a_series_and_a_number_find_that_volume(client, query):
    rate(make_reader(), make_book("The Colour of Magic", series="Discworld", volume=1))
    make_book("Discworld", series="Discworld")
    make_book("Mort", series="Discworld", volume=4)
    assert shown(client, "/search/", q=query)[0] == "Mort"


def test_only_filters_and_sorts_that_can_tell_books_apart_are_offered(client):
    def offered():
        page = client.get("/browse/").text
        return [name for name in controls if name in page]

    controls = ["Length", "From year", "Newest", "Best rated", "Erotica"]
    make_book("Emma", genres=["Romance", "Classics"])
    make_book("Hidden", genres=["Erotica"], year=1748, editions=[{"pages": 200}], hidden=True)
    assert offered() == []
    rate(make_reader(), make_book("Dune", year=1965, editions=[{"pages": 412}]))
    assert offered() == controls[:-1]
