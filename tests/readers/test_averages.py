"""One rating or many, and every average that is shown of them."""

from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.utils import timezone

from bookstore.catalog.models import Book
from bookstore.readers.bulk.opinions import save_ratings
from bookstore.readers.models import Rating, Source
from bookstore.readers.totals import set_excluded
from tests.factories import make_book, make_reader, rate
from tests.shops import build_model
from tests.storefront.test_book_page import schema_of

pytestmark = pytest.mark.django_db


def days_ago(days):
    return timezone.now() - timedelta(days=days)


def averages_shown(client, book):
    page = client.get(book.get_absolute_url())
    return [
        schema_of(page)["aggregateRating"]["ratingValue"],
        float(page.text.split('<p class="figure">')[1].split()[0]),
        client.get(f"/api/v1/books/{book.public_id}/").json()["average_stars"],
        client.get("/api/v1/books/", {"q": book.title}).json()["results"][0]["average_stars"],
        Book.objects.get(pk=book.pk).average_stars,
    ]


@pytest.mark.parametrize("source", [Source.SITE, Source.LIBRARY])
def test_twenty_new_accounts_hardly_move_five_trusted_ratings(client, source):
    book = make_book("Emma")
    save_ratings(rows=[(name, book.pk, 5, None) for name in "abcde"], source=Source.IMPORT)
    for number in range(20):
        rate(make_reader(f"new-{number}"), book, 0.5, source=source)
    assert min(averages_shown(client, book)) > 4.9
    build_model()
    assert min(averages_shown(client, book)) > 4.9
    assert "5: 100%" in client.get(book.get_absolute_url()).text


def test_an_established_reader_has_a_full_say_and_the_average_follows_at_once(client):
    book, regular = make_book("Emma"), make_reader("regular")
    User.objects.update(date_joined=days_ago(400))
    for day in range(10):
        rate(regular, make_book(), 3, rated_at=days_ago(day))
    rate(make_reader(), book, 5, source=Source.BACK_END)
    rate(regular, book, 4)
    build_model()
    assert set(averages_shown(client, book)) == {4.5}
    rate(regular, book, 1)
    assert set(averages_shown(client, book)) == {3}
    set_excluded(reader=regular, excluded=True)
    assert set(averages_shown(client, book)) == {5}


def test_in_a_shop_of_only_new_accounts_the_average_is_theirs(client):
    book = make_book("Emma")
    rate(make_reader("first"), book, 5)
    build_model()
    rate(make_reader("second"), book, 2)
    assert set(averages_shown(client, book)) == {3.5}


@pytest.mark.parametrize(("days", "stands"), [(9, 4), (1, 2)])
def test_one_rating_and_many_overwrite_and_count_alike(days, stands):
    one, many, reader = make_book(), make_book(), make_reader()
    for book in (one, many):
        rate(reader, book, 4, rated_at=days_ago(5))
    assert rate(reader, one, 2, source=Source.BACK_END, rated_at=days_ago(days)).stars == stands
    save_ratings(rows=[(reader.external_id, many.pk, 2, days_ago(days))], source=Source.BACK_END)
    assert set(Rating.objects.values_list("stars", flat=True)) == {stands}
    assert len(set(Book.objects.values_list(*Book.TOTALS, *Book.TRUSTED_TOTALS))) == 1


def test_a_rating_given_now_replaces_one_from_a_clock_that_is_ahead():
    book, reader = make_book(), make_reader()
    rate(reader, book, 4, source=Source.APP, rated_at=days_ago(-0.5))
    assert rate(reader, book, 2).stars == Rating.objects.get().stars == 2
