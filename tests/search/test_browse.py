import re

import pytest
from django.urls import reverse

from bookstore.catalog.browse import Sort, browse_books, languages
from bookstore.catalog.filters import Filters
from bookstore.catalog.models import Book, Genre
from tests.factories import make_book

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _books(db):
    make_book("The Odyssey", year=-700, genres=["Epic"], rating_count=50, star_sum=150)
    make_book(
        "Émile",
        year=1762,
        language="fr",
        editions=[{"pages": 500, "quantity": 0}],
        rating_count=30,
        star_sum=135,
    )
    make_book(
        "Piranesi",
        year=2020,
        language="en-GB",
        genres=["Fantasy", "Epic"],
        editions=[{"pages": 250}],
        rating_count=1,
        star_sum=5,
    )
    make_book("Ballads", copies_sold=40)
    make_book("Withdrawn", year=2021, language="de", genres=["Epic"], hidden=True)


def titles(*filters, **options):
    return [Book.objects.get(pk=pk).title for pk in browse_books(*filters, **options).ids]


def test_sorts():
    assert {sort: titles(sort=sort) for sort in Sort} == {
        Sort.POPULAR: ["The Odyssey", "Ballads", "Émile", "Piranesi"],
        Sort.RATING: ["Émile", "Piranesi", "The Odyssey", "Ballads"],
        Sort.NEWEST: ["Piranesi", "Émile", "The Odyssey", "Ballads"],
        Sort.OLDEST: ["The Odyssey", "Émile", "Piranesi", "Ballads"],
        Sort.TITLE: ["Ballads", "Émile", "The Odyssey", "Piranesi"],
    }


def test_filters():
    epic = Genre.objects.get(name="Epic").pk
    assert titles(Filters(genre=(epic,))) == ["The Odyssey", "Piranesi"]
    assert titles(Filters(genre=(epic,), year_from=0)) == ["Piranesi"]
    assert titles(Filters(year_to=1762)) == ["The Odyssey", "Émile"]
    assert titles(Filters(pages_to=250)) == ["Piranesi"]
    assert titles(Filters(pages_from=251)) == ["Émile"]
    assert titles(Filters(language="en")) == ["Piranesi"]
    assert titles(Filters(in_stock=True)) == ["The Odyssey", "Ballads", "Piranesi"]


def test_a_page_knows_the_total():
    assert titles(offset=1, limit=2) == ["Ballads", "Émile"]
    assert browse_books(offset=9) == ([], 4)


def test_hidden_books_add_no_language():
    assert languages() == ["en", "fr"]


@pytest.mark.django_db
def test_a_price_is_that_of_the_edition_on_offer(client):
    make_book("Cheap", editions=[{"price": "30"}, {"price": "9.99"}])
    make_book("Dear", editions=[{"price": "5", "quantity": 0}, {"price": "10"}])
    make_book("Free", editions=[{"price": "0", "quantity": 0}])
    make_book("Unpriced")
    for price, expected in [("9.99", ["Cheap", "Free"]), ("0", ["Free"])]:
        page = client.get(reverse("storefront:browse"), {"max_price": price})
        assert re.findall(r'card-title" dir="auto">(\w+)', page.text) == expected
        assert f'value="{price}"' in page.text
        answer = client.get("/api/v1/books/", {"max_price": price}).json()
        assert [book["title"] for book in answer["results"]] == expected
