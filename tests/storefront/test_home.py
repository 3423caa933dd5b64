import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.factories import make_book, rate
from tests.shops import make_small_shop
from tests.storefront.pages import books_on, press

pytestmark = pytest.mark.django_db


def test_an_empty_shop_says_how_to_begin_until_it_has_staff(client):
    page = client.get("/").text
    assert "grundy createsuperuser" in page
    assert "grundy import_books" in page
    admin = User.objects.create_superuser("admin")
    assert "grundy " not in client.get("/").text
    client.force_login(admin)
    assert "grundy import_books" in client.get("/").text


def test_a_shop_with_no_model_shows_its_books_and_says_why_they_are_not_personal(client, ann):
    book = make_book()
    response = client.get("/")
    assert books_on(response) == [book.pk]
    assert "still arranging the shelves" in response.text


@pytest.mark.parametrize("taste", ["fantasy", "romance"])
def test_ratings_turn_the_very_next_page(client, ann, small_shop, taste):
    books = getattr(small_shop, taste)
    for book in books[:5]:
        press(client, f"{book.pk}:stars:5")
    response = client.get("/")
    shown = [response.context["spotlight"].book.id, *books_on(response)]
    assert set(shown[:4]) <= {book.pk for book in books[5:]}
    assert len(shown) == len(set(shown))
    assert "Because you loved" in response.text


def test_a_visitors_views_shape_their_shelves_with_no_database_write(client, ann, small_shop):
    client.logout()
    with CaptureQueriesContext(connection) as queries:
        client.get(small_shop.romance[0].get_absolute_url())
    assert all(query["sql"].lstrip().startswith("SELECT") for query in queries)
    assert "Because you looked at Heart 0" in client.get("/").text


def test_a_readers_views_do_not_follow_the_next_person_at_the_computer(client, ann, small_shop):
    client.get(small_shop.romance[0].get_absolute_url())
    assert "Because you looked at" in client.get("/").text
    client.post("/accounts/logout/")
    assert "Because you looked at" not in client.get("/").text


def test_see_all_never_repeats_or_skips_though_the_reader_rates_between_pages(client, ann):
    shop = make_small_shop(books_per_genre=48, readers_per_genre=2)
    rate(ann, shop.fantasy[0])
    seen, query = [], ""
    while query is not None:
        response = client.get(f"/shelves/for-you/{query}")
        seen += books_on(response)
        press(client, f"{seen[-1]}:stars:5")
        press(client, f"{seen[0]}:stars:1")
        query = response.context["page"].next_query or None
    assert sorted(seen) == sorted(book.pk for book in [*shop.fantasy[1:], *shop.romance])


@pytest.mark.parametrize(
    "path",
    ["nonsense/", "because/", "because-999/", "staff-9/", "new/?after=..", "new/?genre=%00"],
)
def test_a_shelf_that_does_not_exist_is_not_found(client, path):
    assert client.get(f"/shelves/{path}").status_code == 404


def test_chosen_genres_lead_the_grid_and_the_home_page(client, ann, small_shop):
    grid = client.post("/welcome/", {"genre": ["romance", "nonsense"]}, follow=True)
    romances = {book.pk for book in small_shop.romance}
    assert [genre.name for genre in ann.favourite_genres.all()] == ["Romance"]
    assert books_on(grid)[0] in romances
    assert client.get("/").context["spotlight"].book.id in romances


def test_a_shelf_that_is_cut_short_does_not_claim_to_have_ended(client, monkeypatch):
    monkeypatch.setattr("bookstore.storefront.views.shelves.PAGE_SIZE", 2)
    for title in "ABC":
        make_book(title)
    for most, words in ((2, "Browse the rest"), (4, "More books")):
        monkeypatch.setattr("bookstore.storefront.rows.MOST_BOOKS", most)
        assert words in client.get("/shelves/popular/").text
