import html
import re

import pytest

from tests.factories import make_book
from tests.shops import build_model
from tests.storefront.pages import books_on

pytestmark = pytest.mark.django_db


@pytest.fixture
def books():
    def book(title, blurb, genres, pages, audience="adult"):
        fields = {"genres": genres, "editions": [{"pages": pages}], "audience": audience}
        return make_book(title, public_id=title, description=blurb, **fields).pk

    made = {
        "Tide": book("Tide", "A funny tale of whales.", ["Sea", "Humour"], 90, "9-12"),
        "Deep": book("Deep", "Whales and whalers.", ["Sea"], 600),
        "Whales": book("Whales", "A field guide.", ["Nature"], 100),
    }
    build_model()
    return made


def chips(page):
    found = re.findall(r'class="chip" href="([^"]*)">.*?<bdi>(.*?)</bdi>', page.text)
    return {html.unescape(label): html.unescape(address) for address, label in found}


def test_what_the_words_ask_for_can_be_seen_and_removed(client, books):
    page = client.get("/discover/", {"q": "a short book about whales for a ten-year-old"})
    assert books_on(page) == [books["Tide"]]
    assert "Matches “whales”" in page.text
    assert chips(page).keys() == {"For age 10", "Under 250 pages"}
    page = client.get(chips(page)["For age 10"])
    assert {*books_on(page)} == {books["Tide"], books["Whales"]}
    page = client.get(chips(page)["Under 250 pages"])
    assert (len(books_on(page)), chips(page)) == (3, {})


def test_a_book_and_genres_are_added_without_a_script_and_stay_in_the_form(client, books):
    page = client.get("/discover/?book=deep&genre_all=sea&genre_all=humour&age=", follow=True)
    assert books_on(page) == [books["Tide"]]
    assert chips(page).keys() == {"Like Deep", "Sea", "Humour"}
    for name, value in (("like", "Deep"), ("genre_all", "sea"), ("genre_all", "humour")):
        assert f'<input type="hidden" name="{name}" value="{value}">' in page.text
    assert chips(client.get(chips(page)["Sea"])).keys() == {"Like Deep", "Humour"}
    assert books_on(client.get("/discover/?mood=funny")) == [books["Tide"]]


def test_what_cannot_be_used_is_named_and_the_rest_is_answered(client, books):
    page = client.get("/discover/", {"q": "whales\0", "like": "\0x", "book": "Zzz", "age": "x"})
    assert len(books_on(page)) == 3
    assert "no book called “Zzz”" in page.text
    assert "A book was left out" in page.text
    assert "“age” filter was left out" in page.text
    assert "Nothing here fits that" in client.get("/discover/?q=xyzzy").text
    assert books_on(client.get("/discover/")) == []


def test_a_search_with_few_results_shows_these_under_its_own(client, books):
    first, *others = books_on(client.get("/search/?q=whales"))
    assert (first, {*others}, len(others)) == (books["Whales"], {books["Tide"], books["Deep"]}, 2)
    page = client.get("/search/?q=whalers")
    assert books["Deep"] in books_on(page)
    assert 'href="/discover/?q=whalers"' in page.text
    for number in range(5):
        make_book(f"Whales {number}")
    assert "/discover/?q" not in client.get("/search/?q=whales").text
