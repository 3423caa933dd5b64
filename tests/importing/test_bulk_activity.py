from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest
from django.db import connection

from bookstore.catalog.models import Book
from bookstore.core.models import Revision
from bookstore.readers.bulk.opinions import save_ratings, save_statuses
from bookstore.readers.bulk.sale_matching import Origin, SaleRow
from bookstore.readers.bulk.sales import record_sales
from bookstore.readers.models import Rating, Reader, ReadingStatus, Sale, Source
from tests.factories import make_book, make_reader, rate

pytestmark = pytest.mark.django_db
MAY, JUNE = (datetime(2024, month, 1, tzinfo=UTC) for month in (5, 6))


@pytest.fixture
def a():
    return make_book("A").pk


@pytest.fixture
def b():
    return make_book("B").pk


def imported(*rows, **options):
    return save_ratings(rows=rows, source=Source.IMPORT, **options)


def totals(pk):
    return Book.objects.values_list(*Book.TOTALS).get(pk=pk)


def test_ratings_create_readers_and_keep_row_order_and_totals(a, b):
    rows = [("u", b, 4, None), ("v", a, 2, None), ("u", a, 1, None), ("u", a, 4.5, None)]
    tally = imported(*rows)
    assert (tally.added, tally.kept, tally.new_readers) == (3, 1, 2)
    reader = Reader.objects.get(external_id="u")
    assert list(reader.ratings.order_by("position").values_list("book", "position")) == [
        (b, 1),
        (a, 2),
    ]
    assert (reader.last_position, totals(a)) == (2, (2, 6.5, 0))
    revisions = Revision.current()
    assert imported(*rows).unchanged == 3
    assert Revision.current() == revisions


@pytest.mark.parametrize(
    ("stored", "given", "stars"),
    [(None, None, 5), (None, MAY, 5), (MAY, JUNE, 5), (JUNE, MAY, 1), (MAY, None, 1)],
)
def test_the_newest_rating_stands(a, stored, given, stars):
    imported(("u", a, 1, stored))
    imported(("u", a, 5, given))
    assert (Rating.objects.get().stars, totals(a)) == (stars, (1, stars, 0))


def test_an_undated_import_leaves_a_readers_own_ratings(a, b):
    rate(make_reader(external_id="u"), Book.objects.get(pk=a), 2)
    save_ratings(rows=[("u", b, 2, None)], source=Source.LIBRARY)
    assert imported(("u", a, 5, None), ("u", b, 5, None)).kept == 2
    assert {rating.stars for rating in Rating.objects.all()} == {2}


def test_bad_rows_are_reported_by_index(a):
    tally = imported(
        ("u", a, 7, None), ("u", a + 9, 3, None), ("\0", a, 3, None), ("v", a, 3, None)
    )
    assert (sorted(tally.errors), tally.added, Reader.objects.count()) == ([0, 1, 2], 1, 1)
    assert imported(("w", a, 3, None), create_readers=False).errors == {
        0: "There is no such reader."
    }


def test_a_dry_run_counts_and_writes_nothing(a):
    assert imported(("u", a, 3, None), dry_run=True).added == 1
    assert record_sales(rows=[SaleRow(a, "u")], dry_run=True).added == 1
    assert (Reader.objects.count(), totals(a)) == (0, (0, 0, 0))


def test_statuses_follow_the_same_rules(a):
    for status, date in [("want", MAY), ("read", JUNE), ("want", MAY)]:
        save_statuses(rows=[("u", a, status, date)], source=Source.LIBRARY)
    assert ReadingStatus.objects.values_list("status", "changed_at").get() == ("read", JUNE)


def test_identical_lines_are_two_sales_and_an_overlap_adds_nothing_twice(a, b):
    line = SaleRow(a, receipt="R1", occurred_at=MAY)
    assert record_sales(rows=[line, line]).added == 2
    later = record_sales(rows=[line, line, SaleRow(b, "u"), line._replace(quantity=-1)])
    assert (later.added, later.unchanged, totals(a)[2], totals(b)[2]) == (2, 2, 1, 1)


def test_an_event_id_alone_identifies_a_sale(a):
    record_sales(rows=[SaleRow(a, event_id="1", occurred_at=MAY)])
    assert record_sales(rows=[SaleRow(a, event_id=n, occurred_at=JUNE) for n in "122"]).added == 1


def test_catch_all_accounts_get_no_reader(a):
    record_sales(
        rows=[SaleRow(a, name, "cash") for name in ("CASH", "Walk-in", "99")],
        origin=Origin(catch_all=["99"]),
    )
    assert (Sale.objects.filter(reader=None, receipt="").count(), Reader.objects.count()) == (3, 0)


@pytest.mark.django_db(transaction=True)
def test_simultaneous_retries_write_once(a, b):
    def write(turn):
        books = (a, b) if turn % 2 else (b, a)
        try:
            imported(*((f"u{n}", book, 4, None) for n in books for book in books))
            record_sales(rows=[SaleRow(book, f"u{book}") for book in books])
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(write, range(6)))
    assert totals(a) == totals(b) == (2, 8, 1)


def test_an_excluded_readers_ratings_are_in_no_total(a):
    make_reader(external_id="u", excluded=True)
    imported(("u", a, 1, None))
    imported(("u", a, 5, None))
    assert (Rating.objects.get().stars, totals(a)) == (5, (0, 0, 0))
