"""What holds for every page, and the pages that no reader asks for."""

import re

import pytest
from django.db import connection
from django.template.loader import render_to_string
from django.test import Client
from django.test.utils import CaptureQueriesContext

from bookstore.storefront.sitemaps import Section
from tests.factories import make_book, rate
from tests.shops import build_model, make_small_shop

pytestmark = pytest.mark.django_db

MOST_QUERIES = {
    "/": 10,
    "{book}": 20,
    "/shelves/for-you/": 9,
    "{author}": 10,
    "{series}": 8,
    "/genres/": 4,
    "/genres/fantasy/": 10,
    "/welcome/": 5,
    "/welcome/books/": 10,
    "/my/books/": 10,
    "/my/taste/": 12,
    "/sitemap.xml": 4,
    "/sitemap-books.xml": 2,
}


@pytest.mark.parametrize(("books_per_genre", "history"), [(6, 1), (60, 45)])
def test_queries_are_bounded_and_pages_private(client, ann, books_per_genre, history):
    shop = make_small_shop(books_per_genre=books_per_genre, readers_per_genre=2, model=False)
    volumes = [
        make_book(series="Saga", volume=n, authors=["Bard"], editions=[{"sku": str(n)}])
        for n in range(books_per_genre // 2)
    ]
    for book in [*shop.fantasy[:history], volumes[0]]:
        rate(ann, book)
    rate(shop.fantasy_fans[0], volumes[1])
    build_model()
    paths = {
        "book": volumes[1].get_absolute_url(),
        "author": f"/authors/{volumes[0].authors.get().pk}/bard/",
        "series": f"/series/{volumes[0].series_id}/saga/",
    }
    over = {}
    for path, most in MOST_QUERIES.items():
        client.get(path.format(**paths))
        with CaptureQueriesContext(connection) as queries:
            response = client.get(path.format(**paths))
        assert response.status_code == 200
        if len(queries) > most:
            over[path] = len(queries)
        if not path.endswith(".xml"):
            assert "private" in response["Cache-Control"]
            assert not re.search(r"\s(style|on[a-z]+)=|<style|<script>", response.text)
    assert not over


def test_the_sitemap_comes_in_pages_and_every_address_in_it_works(client, monkeypatch):
    monkeypatch.setattr(Section, "limit", 2)
    for title in ("Dune", "Emma", "Война и мир"):
        make_book(title, authors=["Лев Толстой"], genres=["Классика"], series="Set")
    index = re.search("Sitemap: (.*)", client.get("/robots.txt").text)[1]

    def addresses(url):
        return re.findall("<loc>(.*?)</loc>", client.get(url).text)

    pages = [page for sitemap in addresses(index) for page in addresses(sitemap)]
    assert len(set(pages)) == 6
    assert all(page.isascii() and client.get(page).status_code == 200 for page in pages)


@pytest.mark.parametrize("path", ["/nothing/", f"/books/{'9' * 30}/x/", "/genres/%00/"])
def test_a_wrong_address_gets_the_shops_own_page(client, path):
    response = client.get(path)
    assert response.status_code == 404
    assert "not on our shelves" in response.text


def test_a_form_without_its_token_says_that_nothing_was_saved():
    response = Client(enforce_csrf_checks=True).post("/opinions/")
    assert response.status_code == 403
    assert "Nothing was saved" in response.text


def test_the_page_for_a_server_fault_needs_no_database(django_assert_num_queries):
    with django_assert_num_queries(0):
        assert "Something went wrong" in render_to_string("500.html")
