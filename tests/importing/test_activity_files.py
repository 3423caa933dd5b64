from datetime import UTC, datetime

import pytest
from django.core.management import CommandError

from bookstore.catalog.models import Book
from bookstore.readers.models import Rating, Reader, Sale
from tests.factories import make_book
from tests.importing.samples import activity, isbn


@pytest.fixture(autouse=True)
def books(db):
    for number, title in enumerate("ABC", start=1):
        make_book(
            title, public_id=str(number), editions=[{"isbn": isbn(number), "sku": f"S{number}"}]
        )


def stars():
    return list(Rating.objects.order_by("position").values_list("book__title", "stars"))


def test_ratings_name_books_in_any_way_and_keep_the_files_order(run):
    content = f"User-ID,book_id,ISBN,sku,Book-Rating\n7,,,S3,4\n7.0,1,,,3.75\n7,,{isbn(2)},,★★½\n"
    assert "Ratings: 3 added" in run("import_ratings", content)
    assert stars() == [("C", 4), ("A", 4), ("B", 2.5)]
    assert Reader.objects.values_list("external_id", "user").get() == ("7", None)
    before = activity()
    assert "0 added, 0 changed, 3 unchanged" in run("import_ratings", content)
    assert activity() == before


def test_a_rating_above_the_scale_stops_the_file_until_the_scale_is_given(run):
    content = "user_id,book_id,rating\nu,1,1\nu,2,7\nu,3,11"
    with pytest.raises(CommandError, match=r"Line 3: .*--scale 10"):
        run("import_ratings", content)
    assert not Reader.objects.exists()
    assert "Line 4: Column “rating”: The rating 11" in run("import_ratings", content, "--scale=10")
    assert stars() == [("A", 0.5), ("B", 3.5)]


def test_rows_without_a_rating_are_purchases_or_loans(run):
    output = run("import_ratings", "patron,book_id,rating\nu,1,\nu,2,0\nu,3,5", "--loans")
    assert "A rating of 0 means" in output
    assert set(Sale.objects.values_list("book__title", "kind")) == {("A", "loan"), ("B", "loan")}
    assert stars() == [("C", 5)]


TILL = f"""Sales by receipt
Receipt No;Date;Time;Customer;Barcode;Qty;Type
1;30/01/2024;09:15;CASH;{isbn(1)};1;Sale
1;30/01/2024;09:15;CASH;{isbn(1)};1;Sale
1;30/01/2024;09:15;CASH;5012345678900;1;Sale
2;01/02/2024;10:00;C9;{isbn(2)};2;Sale
3;02/02/2024;11:00;C9;{isbn(2)};1;Refund
4;02/02/2024;11:30;;{isbn(3)};1;Void
"""


def test_a_till_file_counts_books_and_reports_the_rest(run):
    output = run("import_ratings", TILL)
    assert "“CASH” is taken for a shared account" in output
    assert "Skipped 1 row (not a book in the catalogue)" in output
    assert "Refused" not in output
    assert dict(Book.objects.values_list("title", "copies_sold")) == {"A": 2, "B": 1, "C": 0}
    assert Reader.objects.get().external_id == "C9"
    assert Sale.objects.get(receipt="2").occurred_at == datetime(2024, 2, 1, 10, tzinfo=UTC)


def test_a_later_till_file_that_overlaps_adds_only_its_new_lines(run):
    run("import_ratings", TILL)
    later = TILL.replace(isbn(1), f"979-{isbn(1)[3:]}") + f"5;03/02/2024;12:00;;{isbn(3)};1;Sale"
    assert "1 added, 4 already recorded" in run("import_ratings", later)


def test_an_account_that_buys_a_quarter_of_everything_is_no_reader(run):
    lines = [f"{n if n < 30 else 9999},{n},1" for n in range(150)]
    assert "“9999”" in run("import_ratings", "\n".join(["account,receipt,book_id", *lines]))
    assert (Reader.objects.count(), Sale.objects.filter(reader=None).count()) == (30, 120)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("u,9,5,", "No book has the id “9”"),
        (",1,5,", "needs the id of its reader"),
        ("guest,1,5,", "shared account"),
        ("1.23457E+11,1,5,", "rounded"),
        ("u,1,good,", "not a number"),
        ("u,1,-1,", "not on the scale"),
    ],
)
def test_a_bad_row_is_refused_alone(run, row, cause):
    output = run("import_ratings", f"user_id,book_id,rating,date\n{row}\nv,2,3,1700000000")
    assert "Line 2: Column “" in output
    assert cause in output
    assert "Correct the cell" in output
    assert stars() == [("B", 3)]


@pytest.mark.parametrize(
    ("date", "cause"),
    [("31/02/2024", "not a date"), ("TRUE", "not a date"), ("2150-01-01", "future")],
)
def test_a_bad_date_does_not_cost_a_rating(run, date, cause):
    output = run("import_ratings", f"user_id,book_id,rating,When\nu,1,5,{date}")
    assert "Line 2: Column “When”" in output
    assert cause in output
    assert Rating.objects.values_list("stars", "rated_at").get() == (5, None)


def test_a_total_is_not_a_rating_above_the_scale(run):
    assert "Refused" not in run("import_ratings", "user_id,book_id,rating\nu,1,4\nu,2,5\nTotal,,9")


def test_one_date_with_its_month_first_settles_dates_with_dots(run):
    run("import_ratings", "user_id,book_id,date\nu,1,01.02.2024\nu,2,03.25.2024")
    assert Sale.objects.get(book__title="A").occurred_at == datetime(2024, 1, 2, tzinfo=UTC)


def test_a_catalogue_is_not_taken_for_sales(run):
    with pytest.raises(CommandError, match="needs a column for email, user_id or receipt"):
        run("import_ratings", "book_id,title,quantity\n1,A,3")
