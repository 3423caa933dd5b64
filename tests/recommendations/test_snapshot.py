import uuid
from datetime import UTC, datetime
from itertools import cycle

import numpy as np
import pytest

from bookstore.readers.models import Rating, ReadingStatus, Sale, Source
from bookstore.readers.statuses import set_status
from recommendations.engine.inputs import Signal
from recommendations.snapshot import take_snapshot, whole_shop
from recommendations.snapshot.activity import read_activity
from tests.factories import make_book, make_reader, rate

pytestmark = pytest.mark.django_db


def sell(book, day, quantity=1, **fields):
    at = datetime(2026, 3, day, 12, tzinfo=UTC)
    Sale.objects.create(
        book=book, occurred_at=at, quantity=quantity, fingerprint=uuid.uuid4().hex, **fields
    )


def days_sold():
    return sorted(datetime.fromtimestamp(at, UTC).day for at in take_snapshot().activity.times)


def test_ratings_and_statuses_keep_their_stars_times_and_order():
    reader, rated, wanted = make_reader(), make_book(), make_book()
    at = datetime(2026, 3, 1, 9, 30, tzinfo=UTC)
    rate(reader, rated, 3.5, rated_at=at, source=Source.ONBOARDING)
    set_status(reader=reader, book_id=wanted.pk, status="want", source=Source.SITE)
    activity = take_snapshot().activity
    order = np.argsort(activity.positions)
    assert activity.signals[order].tolist() == [Signal.RATED, Signal.WANTED]
    assert activity.in_order[order].tolist() == [False, True]
    assert activity.times[order[0]] == at.timestamp()
    np.testing.assert_array_equal(activity.stars[order], [3.5, np.nan])


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("ids_in_a_block", [4, 1000])
def test_the_whole_shop_read_in_blocks_is_what_each_reader_is_seen_to_have_done(
    monkeypatch, ids_in_a_block
):
    monkeypatch.setattr(whole_shop, "IDS_IN_A_BLOCK", ids_in_a_block)
    readers, book = [make_reader() for _ in range(30)], make_book()
    moments = cycle([None, datetime(1960, 5, 1, tzinfo=UTC), datetime.now(UTC)])
    statuses = cycle(ReadingStatus.Status)
    sources = cycle([Source.APP, Source.LIBRARY, Source.IMPORT, Source.ADMIN])
    for number, reader in enumerate(readers):
        both = {"reader": reader, "book": book, "source": next(sources)}
        stars = (number % 10 + 1) / 2
        Rating.objects.create(**both, stars=stars, rated_at=next(moments), position=2**60 + number)
        ReadingStatus.objects.create(
            **both, status=next(statuses), changed_at=next(moments), position=-number
        )
    Rating.objects.filter(reader__in=readers[5:15]).delete()
    sell(book, 1, reader=readers[0], receipt="A", position=99)
    found, expected = take_snapshot().activity, read_activity([reader.pk for reader in readers])
    assert len(expected.positions) > 45
    for name in vars(expected).keys() - {"trust"}:
        first, second = (vars(part)[name][np.argsort(part.positions)] for part in (found, expected))
        assert first.dtype == second.dtype
        np.testing.assert_array_equal(first, second, name)


@pytest.mark.parametrize("year", [1, 1960, 1969, 2020])
def test_visits_earn_the_same_trust_in_any_year(year):
    reader = make_reader()
    for number in range(10):
        at = datetime(year, 12, 29 + number % 2, tzinfo=UTC)
        rate(reader, make_book(), 4, rated_at=at, source=Source.SITE)
    assert take_snapshot().activity.trust.tolist() == pytest.approx([(2 / 3) ** 2] * 10)


def test_a_refund_cancels_the_sale_on_its_own_receipt():
    book = make_book()
    sell(book, 1, receipt="A")
    sell(book, 2, receipt="B")
    sell(book, 3, -1, receipt="A")
    assert days_sold() == [2]


def test_a_refund_on_a_new_receipt_cancels_that_customers_latest_sale():
    book, customer = make_book(), make_reader()
    sell(book, 1, reader=customer)
    sell(book, 2, reader=customer)
    sell(book, 3, reader=make_reader())
    sell(book, 4, -1, reader=customer, receipt="R")
    sell(book, 5, reader=customer)
    assert days_sold() == [1, 3, 5]


def test_a_refund_spares_loans_and_other_sales_that_share_its_receipt_number():
    book, customer = make_book(), make_reader()
    sell(book, 1, reader=customer, receipt="3")
    sell(book, 2, reader=customer, kind=Sale.Kind.LOAN)
    sell(book, 3, reader=make_reader(), receipt="7")
    sell(book, 4, -1, reader=customer, receipt="7")
    sell(book, 9, receipt="7")
    assert days_sold() == [2, 3, 9]


def test_a_partial_refund_leaves_the_sale():
    book = make_book()
    sell(book, 1, 2)
    sell(book, 2, -1)
    assert days_sold() == [1]


def test_one_receipt_number_on_two_days_is_two_baskets():
    first, second, third = make_book(), make_book(), make_book()
    sell(first, 1, receipt="7")
    sell(second, 1, receipt="7")
    sell(third, 2, receipt="7")
    activity = take_snapshot().activity
    basket = dict(zip(activity.book_ids, activity.receipts, strict=True))
    assert basket[first.pk] == basket[second.pk] != basket[third.pk]
