"""What tills and library systems really write."""

import pytest

from bookstore.catalog.models import Book
from bookstore.readers.models import Rating, Reader, Sale
from tests.factories import make_book
from tests.importing.samples import activity


@pytest.fixture(autouse=True)
def books(db):
    for title in "ABCD":
        make_book(title, public_id=title)


def events():
    return list(Sale.objects.order_by("pk").values_list("kind", "quantity"))


@pytest.mark.parametrize(
    ("heading", "cell", "quantities"),
    [
        ("Net Sales", "-£8.99", [-1]),
        ("Line Total", "(8.99)", [-1]),
        ("Betrag", "8,99-", [-1]),
        ("Betrag", "8,-", [1]),
        ("Total", "-0.00", [1]),
        ("Type", "Sales Return", [-1]),
        ("Type", "Retoure", [-1]),
        ("Type", "Credit", [-1]),
        ("Type", "Credit card", [1]),
        ("Type", "Sale or return", [1]),
        ("Type", "Post Void", []),
        ("Status", "Voided", []),
        ("Status", "Refunded", []),
        ("Status", "Partially refunded", [1]),
    ],
)
def test_a_refund_is_known_however_the_till_shows_it(run, heading, cell, quantities):
    run("import_ratings", f"Receipt;book_id;Qty;{heading}\n1;A;5;\n2;A;1;{cell}")
    assert [quantity for _, quantity in events()] == [5, *quantities]


def test_credit_beside_cash_is_a_way_to_pay(run):
    run("import_ratings", "receipt,book_id,type\n1,A,Cash\n2,A,Credit")
    assert events() == [("purchase", 1)] * 2


def test_only_the_loans_in_a_librarys_log_count(run):
    lines = [f"7,A,{word}" for word in ("Checked out", "renew", "return", "localuse", "payment")]
    assert "Skipped 4 rows" in run("import_ratings", "\n".join(["patron,book_id,action", *lines]))
    assert events() == [("loan", 1)]


def test_a_loan_that_has_come_back_is_still_a_loan(run):
    run("import_ratings", "patron,book_id,status\n7,A,Returned", "--loans")
    assert events() == [("loan", 1)]


def test_each_tills_own_cash_account_is_no_reader(run):
    names = ["CASH01", "Cash Sales - Till 2", "Barverkauf", "Cashman", "0"]
    run(
        "import_ratings", "\n".join(["customer,receipt,book_id", *(f"{n},Till 1,A" for n in names)])
    )
    assert {reader.external_id for reader in Reader.objects.all()} == {"Cashman", "0"}
    assert {sale.receipt for sale in Sale.objects.all()} == {"Till 1"}


def test_a_line_under_its_receipts_first_is_not_an_anonymous_sale(run):
    output = run("import_ratings", "receipt,date,book_id\n1,2024-01-05,A\n,,B")
    assert "Line 3: This line has no receipt" in output
    assert len(events()) == 1


def test_ratings_and_purchases_share_the_order_of_the_file(run):
    run("import_ratings", "user_id,book_id\nu,D")
    content = "user_id,book_id,rating\nu,A,\nv,A,2\nu,B,4\nv,B,\nu,C,\nu,D,5"
    assert "New readers: 1." in run("import_ratings", content, "--dry-run")
    run("import_ratings", content)
    reader = Reader.objects.get(external_id="u")
    places = [(r.position, r.book.title) for r in [*reader.sales.all(), *reader.ratings.all()]]
    assert sorted(places) == list(enumerate("DABCD", start=1))
    assert reader.last_position == 5


def test_undoing_a_file_deletes_only_the_sales_that_it_added(run):
    run("import_ratings", "user_id,book_id,rating\nu,A,\nu,C,4")
    before = activity()
    wrong = "user_id,book_id\nu,A\nu,B\nv,B"
    run("import_ratings", wrong, "--undated=recorded")
    assert Book.objects.get(title="B").copies_sold == 2
    assert "now deleted: 2" in run("import_ratings", wrong, "--undo")
    assert (activity(), Rating.objects.count()) == (before, 1)
    assert "2 added" in run("import_ratings", wrong, "--undated=recorded")
