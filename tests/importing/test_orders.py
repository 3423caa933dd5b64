"""Web shops' orders, a till's sales and a library's loans, as their programs save them."""

import csv
import io
from collections import Counter
from decimal import Decimal

import pytest
from django.core.management import CommandError
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bookstore.catalog.models import Book
from bookstore.readers.models import Reader, Sale
from bookstore.staff.finding import find_reader_ids
from tests.factories import make_reader
from tests.importing.orders import KOHA, SHOPIFY, SQUARE, WOOCOMMERCE, stock
from tests.importing.samples import activity

seeded = settings(
    max_examples=20,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


@pytest.fixture(autouse=True)
def books(db):
    stock()


def lines():
    return [
        f"{sale.receipt} {sale.book.title} {sale.quantity} {sale.price} {sale.occurred_at:%d %H:%M}"
        for sale in Sale.objects.order_by("occurred_at", "book")
    ]


def customers():
    """Each customer's receipts."""
    return sorted(sorted({s.receipt for s in r.sales.all()}) for r in Reader.objects.all())


def test_shopify_orders(run):
    output = run("import_ratings", SHOPIFY)
    assert lines() == [
        "#11 Salt Road 2 8.50 01 13:30",
        "#11 Tide Tables 1 7.50 01 13:30",
        "#12 North Light 1 12.00 02 13:30",
        "#14 North Light 1 12.00 04 13:30",
    ]
    assert customers() == [["#11", "#14"]]
    assert "Format: Shopify orders." in output
    assert "Skipped 1 row (not a book in the catalogue): Mug." in output
    assert "1 partly refunded order" in output
    assert "Refused 1 row:\n  Line 10: Column “Lineitem sku”" in output


def test_woocommerce_orders(run):
    output = run("import_ratings", WOOCOMMERCE)
    assert lines() == [
        "31 Salt Road 2 8.50 01 09:30",
        "31 Tide Tables 1 7.50 01 09:30",
        "32 North Light 1 12.00 02 09:30",
    ]
    assert customers() == [["31"], ["32"]]
    assert "Format: WooCommerce orders." in output
    assert "Refused" not in output


def test_square_sales(run):
    output = run("import_ratings", SQUARE)
    assert lines() == [
        "t1 Salt Road 2 8.50 01 16:30",
        "t1 Tide Tables 1 7.50 01 16:30",
        "t3 Tide Tables -1 7.50 03 08:30",
    ]
    assert Reader.objects.get().external_id == "C7"
    assert "Format: Square sales." in output
    assert "Flat White; Loose Tea." in output
    assert "Refused" not in output


def test_a_spreadsheets_serial_date_keeps_its_time_of_day(run):
    run("import_ratings", SQUARE.replace("2025-05-03", "45780"))
    assert lines()[-1] == "t3 Tide Tables -1 7.50 03 08:30"


def test_koha_circulation(run):
    output = run("import_ratings", KOHA)
    run("import_ratings", "cardnumber,issuedate,returndate,biblionumber\nc9,2025-05-12,,3")
    assert list(Sale.objects.order_by("book").values_list("kind", "reader__external_id")) == [
        ("loan", "41"),
        ("loan", None),
        ("loan", "c9"),
    ]
    assert "Format: Koha circulation." in output
    assert "Refused" not in output


def test_a_tills_loyalty_card_is_not_a_library_card(run):
    run("import_ratings", "Receipt,Card Number,Date Time,SKU\n1,77,2025-05-01 09:30,S1")
    assert Sale.objects.get().kind == "purchase"


@pytest.mark.parametrize("content", [SHOPIFY, WOOCOMMERCE, SQUARE, KOHA], ids=range(4))
def test_a_second_import_changes_nothing(run, content):
    run("import_ratings", content)
    before = activity()
    for again in (content, content.replace("\n", "\r\n")):
        assert "Sales and loans: 0 added" in run("import_ratings", again)
        assert activity() == before


def test_orders_before_the_catalogue_are_a_mistake(run):
    Book.objects.all().delete()
    with pytest.raises(CommandError, match="Import the books first"):
        run("import_ratings", WOOCOMMERCE)


def test_an_address_has_one_id_in_every_file_and_shows_nowhere(run, settings, tmp_path):
    refused = tmp_path / "refused.csv"
    output = run("import_ratings", SHOPIFY, "--refused", refused)
    settings.SECRET_KEY = "another"
    output += run("import_ratings", WOOCOMMERCE)
    output += run("import_ratings", "Customer,sku,receipt\nMIA@post.example,S3,X")
    output += run("import_ratings", "receipt,sku,qty\nY,S1,1\nZ,S1,mia@post.example")
    assert customers() == [["#11", "#14", "31", "X"], ["32"]]
    stored = [*Reader.objects.values(), *Sale.objects.values()]
    shown = f"{output} {refused.read_text()} {stored}"
    assert not [word for word in ("@", "Quill", "555 010") if word in shown]
    corrected = refused.read_text().replace("7.50,,", "7.50,S2,")
    run("import_ratings", corrected)
    noor = Reader.objects.get(pk__in=find_reader_ids("Noor@post.example"))
    assert {sale.receipt for sale in noor.sales.all()} == {"#16", "32"}


def test_a_shop_whose_own_ids_are_addresses_keeps_them(run):
    make_reader(external_id="mia@post.example")
    output = run("import_ratings", "user_id,sku,rating\nola@post.example,S1,4")
    assert "The column “user_id” has e-mail addresses" in output
    run("import_ratings", SHOPIFY)
    assert {r.external_id for r in Reader.objects.all()} == {"mia@post.example", "ola@post.example"}


ORDER = st.tuples(
    st.sampled_from(["", "mia@post.example", "noor@post.example"]),
    st.booleans(),
    st.lists(
        st.tuples(st.sampled_from(["S1", "S2", "MUG"]), st.integers(1, 3)), min_size=1, max_size=3
    ),
)


def shopify_rows(orders):
    yield SHOPIFY.splitlines()[0].split(",")[:9]
    for number, (email, paid, items) in enumerate(orders):
        for place, (sku, count) in enumerate(items):
            status = "" if place else "paid" if paid else "refunded"
            yield (
                f"#{number}",
                email,
                status,
                "",
                "2025-05-01 09:30:00 -0400",
                count,
                "Item",
                5,
                sku,
            )


def woocommerce_rows(orders):
    yield WOOCOMMERCE.splitlines()[0].split(",")
    for number, (email, paid, items) in enumerate(orders):
        order = (number, "Completed" if paid else "Cancelled", "2025-05-01 09:30", "", email)
        for sku, count in items:
            yield *order, sku, "", "Item", 3, count, 5


@seeded
@given(
    st.lists(st.tuples(ORDER, ORDER), min_size=1, max_size=3),
    st.sampled_from([shopify_rows, woocommerce_rows]),
)
def test_orders_end_as_their_latest_export_has_them(run, orders, layout):
    # An order's lines stay, while their quantities, its state and its customer may change.
    later = [
        (email, paid, [(sku, items[0][1]) for sku, _ in before[2]])
        for before, (email, paid, items) in orders
    ]
    expected = Counter(
        (str(number), sku, count, bool(email), Decimal(5))
        for number, (email, paid, items) in enumerate(later)
        for sku, count in items
        if paid and sku != "MUG"
    )
    with transaction.atomic():
        for export in ([before for before, _ in orders], later):
            csv.writer(text := io.StringIO()).writerows(layout(export))
            run("import_ratings", text.getvalue())
        stored = Sale.objects.values_list(
            "receipt", "book__editions__sku", "quantity", "reader", "price"
        )
        assert Counter((r.lstrip("#"), s, q, bool(c), p) for r, s, q, c, p in stored) == expected
        transaction.set_rollback(True)
