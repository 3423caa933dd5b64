"""A sale is stored once, and none is lost, however its files overlap."""

from datetime import UTC, datetime
from decimal import Decimal

import pytest
from django.core.management import CommandError
from django.db.models import F

from bookstore.catalog.models import Book, Edition
from bookstore.readers.models import Rating, Reader, Sale
from tests.factories import make_book
from tests.importing.samples import isbn, workbook


@pytest.fixture(autouse=True)
def books(db):
    for number, title in enumerate("ABC", start=1):
        make_book(title, public_id=title, editions=[{"isbn": isbn(number), "sku": f"S{number}"}])


def sold():
    return dict(Book.objects.filter(copies_sold__gt=0).values_list("title", "copies_sold"))


def as_the_first_release_stored_them():
    Sale.objects.update(account=None, file_line=None, price=None, fingerprint=F("id"))


@pytest.mark.parametrize("released", [False, True])
@pytest.mark.parametrize("rest", ["u,7,2024-03-05", "u,,2024-03-05", "CASH,,2024-03-05", ",7,"])
def test_a_sale_is_the_same_however_its_book_is_named(run, rest, released):
    for column, name in [("isbn", isbn(1)), ("sku", "S1"), ("book_id", "A")]:
        run("import_ratings", f"{column},customer,receipt,date\n{name},{rest}\n{name},{rest}")
        if released:
            as_the_first_release_stored_them()
    assert sold() == {"A": 2}
    run("import_ratings", "book_id,customer,receipt,date\n" + f"A,{rest}\n" * 3)
    assert sold() == {"A": 3}


def test_two_tills_sales_of_one_book_on_one_day_are_two(run):
    for till in ("CASH01", "CASH02"):
        run("import_ratings", f"customer,sku,date\n{till},S1,2024-03-05")
    assert sold() == {"A": 2}


def test_a_deleted_readers_sales_do_not_bring_them_back(run):
    run("import_ratings", content := "customer,sku,date\nu,S1,2024-03-05")
    Reader.objects.all().delete()
    run("import_ratings", f"{content}\n")
    assert (sold(), Reader.objects.count()) == ({"A": 1}, 0)


@pytest.mark.parametrize("released", [False, True])
@pytest.mark.parametrize(("answer", "copies"), [("new", 2), ("recorded", 1)])
def test_undated_lines_like_another_files_stop_until_they_are_explained(
    run, answer, copies, released
):
    first, second = "customer,sku\nu,S1", "customer,sku\nv,S2\nu,S1"
    run("import_ratings", first)
    if released:
        as_the_first_release_stored_them()
    with pytest.raises(CommandError, match=r"line 3 .*--undated new"):
        run("import_ratings", second)
    assert sold() == {"A": 1}
    for _ in range(2):
        run("import_ratings", second, f"--undated={answer}")
        run("import_ratings", first)
        assert sold() == {"A": copies, "B": 1}


def test_each_sheet_of_a_workbook_is_a_file_of_its_own(run):
    rows = [["customer", "sku"], ["u", "S1"]]
    weeks = workbook(One=rows, Two=rows, Three=[rows[0], ["u", "S2"]])
    for sheet in ("One", "Two", "Three"):
        run("import_ratings", weeks, f"--sheet={sheet}", "--undated=new")
    assert sold() == {"A": 2, "B": 1}
    assert "now deleted: 3" in run("import_ratings", weeks, "--undo")


TILL = "Ref,Who,sku,Other,Count,Day,Marks\n7,u,S1,S2,2,01/02/2024,4\n8,v,S3,S3,1,01/02/2024,5"
WRONG = ["--column=Who=user_id", "--date-order=dmy"]


@pytest.mark.parametrize("released", [False, True])
@pytest.mark.parametrize(
    ("correction", "copies"),
    [
        ("--column=Ref=receipt", {"A": 1, "C": 1}),
        ("--column=Count=quantity", {"A": 2, "C": 1}),
        ("--column=Other=sku", {"B": 1, "C": 1}),
        ("--column=Day=", {"A": 1, "C": 1}),
        ("--date-order=mdy", {"A": 1, "C": 1}),
        ("--column=Marks=rating", {}),
    ],
)
def test_a_file_that_is_read_again_with_a_correction_replaces_its_sales(
    run, correction, copies, released
):
    run("import_ratings", TILL, *WRONG)
    if released:
        as_the_first_release_stored_them()
    preview = run("import_ratings", TILL, *WRONG, correction, "--dry-run")
    assert sold() == {"A": 1, "C": 1}
    assert run("import_ratings", TILL, *WRONG, correction) in preview
    assert "Took back" in preview
    assert sold() == copies


@pytest.mark.parametrize("released", [False, True])
def test_a_sale_outlives_the_sku_that_its_file_names(run, released):
    run("import_ratings", content := "receipt,sku\n1,S1\n2,S2")
    if released:
        as_the_first_release_stored_them()
    Edition.objects.filter(sku="S1").update(sku="NEW")
    run("import_ratings", content)
    assert sold() == {"A": 1, "B": 1}


def test_optional_values_never_cost_a_sale_and_can_be_put_right(run):
    header = "customer,sku,qty,date,Unit Price,rating,recommendation_id\n"
    output = run("import_ratings", f"{header}u,S1,2,soon,free,good,{'x' * 201}")
    assert all(f"Column “{name}”" in output for name in ("date", "Unit Price", "rating"))
    assert (sold(), Rating.objects.count()) == ({"A": 2}, 0)
    run("import_ratings", f"{header}u,S1,2,2024-03-05,£8.99,4,for-you:abc")
    assert Sale.objects.values_list("occurred_at", "price", "recommendation_id").get() == (
        datetime(2024, 3, 5, tzinfo=UTC),
        Decimal("8.99"),
        "for-you:abc",
    )


def test_orders_that_the_first_release_took_for_anonymous_are_not_doubled(run):
    content = "receipt,email,sku\n7,mia@post.example,S1"
    run("import_ratings", content, "--column=email=")
    as_the_first_release_stored_them()
    run("import_ratings", f"{content}\n8,,S2")
    assert sold() == {"A": 1, "B": 1}
    run("import_ratings", content)
    assert Reader.objects.get().sales.get() == Sale.objects.get(receipt="7")
