from concurrent.futures import ThreadPoolExecutor

import pytest
from django.contrib.auth.models import User
from django.db import IntegrityError, connection

from bookstore.catalog.models import Book
from bookstore.core.errors import Refusal
from bookstore.readers.accounts import delete_reader
from bookstore.readers.models import Rating, Source
from bookstore.readers.ratings import clear_rating
from tests.factories import make_book, make_reader, rate

pytestmark = pytest.mark.django_db


def totals(book):
    return Book.objects.values_list("rating_count", "star_sum").get(pk=book.pk)


def test_totals_follow_saving_changing_and_clearing():
    book, first, second = make_book(), make_reader(), make_reader()
    rate(first, book, 4.5)
    rate(second, book, 2)
    rate(first, book, 3)
    assert totals(book) == (2, 5)
    assert clear_rating(reader=second, book_id=book.pk)
    assert not clear_rating(reader=second, book_id=book.pk)
    assert totals(book) == (1, 3)


@pytest.mark.parametrize("stars", [0, 5.5, 3.25, -1, float("nan")])
def test_only_half_stars_are_taken(stars):
    with pytest.raises(Refusal, match="in halves"):
        rate(make_reader(), make_book(), stars)


def test_the_database_refuses_other_stars():
    with pytest.raises(IntegrityError):
        Rating.objects.create(
            reader=make_reader(), book=make_book(), stars=3.3, position=1, source=Source.SITE
        )


def test_saving_a_book_loaded_earlier_keeps_newer_totals():
    book = make_book()
    rate(make_reader(), book, 4)
    book.save()
    assert totals(book) == (1, 4)


def test_deleting_a_reader_removes_their_account_and_their_stars():
    book, leaver = make_book(), make_reader("leaver")
    rate(leaver, book, 1)
    rate(make_reader(), book, 5)
    delete_reader(reader=leaver)
    assert totals(book) == (1, 5)
    assert not User.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_simultaneous_writes_leave_one_row_and_right_totals():
    book, reader = make_book(), make_reader()

    def write(number):
        try:
            rate(reader, book, 1 + number % 5)
        finally:
            connection.close()

    with ThreadPoolExecutor(20) as pool:
        list(pool.map(write, range(20)))
    assert totals(book) == (1, Rating.objects.get().stars)
