"""Totals stay right after any sequence of writes, imports, merges and deletions."""

from datetime import UTC, datetime
from operator import mul

import pytest
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from bookstore.catalog.models import Book
from bookstore.readers.accounts import delete_reader
from bookstore.readers.bulk.opinions import save_ratings
from bookstore.readers.models import HALF_STARS, SELF_REPORTED, Rating, Reader, Source
from bookstore.readers.ratings import clear_rating
from bookstore.readers.totals import set_excluded, set_trust
from bookstore.staff.merging.merges import merge_books
from tests.factories import make_book, rate

ACTIONS = ["rate", "rate", "import", "import", "clear", "exclude", "delete reader", "merge"]
ACTIONS += ["library", "back end", "trust"]
STEPS = st.tuples(
    st.sampled_from(ACTIONS),
    st.sampled_from("abc"),
    st.integers(0, 3),
    st.sampled_from(HALF_STARS),
    st.sampled_from([None, datetime(2020, 1, 1, tzinfo=UTC), datetime(2024, 1, 1, tzinfo=UTC)]),
)


def take(action, name, number, stars, date):
    reader, _ = Reader.objects.get_or_create(external_id=name)
    books = list(Book.objects.order_by("pk"))
    book = books[number % len(books)]
    if action == "rate":
        rate(reader, book, stars)
    elif action == "import":
        rows = [(name, book.pk, stars, date), ("a", book.pk, 5.5 - stars, None)]
        save_ratings(rows=rows, source=Source.IMPORT)
    elif action == "library":
        save_ratings(rows=[(name, book.pk, stars, date)], source=Source.LIBRARY)
    elif action == "back end":
        rate(reader, book, stars, source=Source.BACK_END, rated_at=date)
    elif action == "trust":
        set_trust({reader.pk: stars / 8})
    elif action == "clear":
        clear_rating(reader=reader, book_id=book.pk)
    elif action == "exclude":
        set_excluded(reader=reader, excluded=not reader.excluded)
    elif action == "delete reader":
        delete_reader(reader=reader)
    elif book != books[0]:
        merge_books(loser=book, survivor=books[0])


@pytest.mark.django_db
@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(st.lists(STEPS, min_size=5, max_size=25))
def test_totals_are_those_of_the_ratings_that_count(steps):
    with transaction.atomic():
        for number in range(4):
            make_book(f"Book {number}")
        for step in steps:
            take(*step)
        for book in Book.objects.all():
            counted = Rating.objects.filter(book=book, reader__excluded=False)
            stars = [rating.stars for rating in counted]
            assert (book.rating_count, book.star_sum) == (len(stars), sum(stars))
            weights = [r.reader.trust if r.source in SELF_REPORTED else 1 for r in counted]
            assert book.trusted_ratings == sum(weights)
            assert book.trusted_stars == sum(map(mul, weights, stars))
        transaction.set_rollback(True)
