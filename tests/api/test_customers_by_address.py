"""Orders know a customer by a digest of their address. Every call must find the same reader."""

import re
from decimal import Decimal

import pytest
from django.core.management import call_command
from django.utils import timezone

from bookstore.catalog.models import Book
from bookstore.catalog.refresh import refresh_books
from bookstore.readers.models import Reader, Sale
from bookstore.readers.recommendation_ids import lasting_id
from bookstore.staff.dashboard.shelf_use import ShelfUse
from tests.api.clients import Api, ids, ok
from tests.factories import make_book, make_reader
from tests.importing.orders import stock
from tests.shops import build_model

pytestmark = pytest.mark.django_db

MIA = "Mia@Post.example"
EXPORTS = {
    "Shopify": "Name,Email,Financial Status,Created at,Lineitem quantity,Lineitem name,"
    "Lineitem price,Lineitem sku\n#{n},mia@post.example,paid,{now},1,A book,7.50,S{n}\n",
    "WooCommerce": "Order Number,Order Status,Order Date,Email (Billing),SKU,Quantity,Item Cost\n"
    "{n},Completed,{now},mia@post.example,S{n},1,7.5\n",
}


@pytest.fixture
def order(tmp_path):
    stock()

    now = f"{timezone.localtime():%Y-%m-%d}"

    def import_order(n, export="Shopify", refunded=False):
        path, text = tmp_path / f"{n}.csv", EXPORTS[export].format(n=n, now=now)
        path.write_text(re.sub("paid|Completed", "refunded", text) if refunded else text)
        call_command("import_ratings", str(path))

    return import_order


def earned():
    return {row.shelf: row.figures.revenue for row in ShelfUse(4).rows if row.figures.revenue}


@pytest.mark.parametrize("export", EXPORTS)
def test_a_recipes_customer_gets_their_picks_and_their_order_is_credited(order, export):
    order(1, export)
    build_model()
    back_end, widget = Api.with_key(feedback=True), Api.with_signature(MIA)
    assert back_end.post(f"/readers/{MIA}/views/", {"book_id": "3"}).status_code == 204

    shelf = widget.read("/me/shelves/for-you/", count_view=False)
    assert "1" not in ids(shelf["results"])
    widget.post("/clicks/", {"recommendation_id": shelf["recommendation_id"], "book_id": "2"})
    order(2, export)

    assert "@" not in Reader.objects.get().external_id
    assert earned() == {"for-you": Decimal("7.50")}
    order(2, export, refunded=True)
    assert earned() == {}


def test_a_baskets_shelf_knows_its_customer_and_earns_by_itself(order):
    order(1)
    make_book(public_id="adult", audience="adult")
    Book.objects.exclude(public_id="adult").update(audience="9-12")
    refresh_books(Book.objects.values_list("pk", flat=True))
    build_model()
    Reader.objects.update(birth_year=timezone.now().year - 11)
    widget, basket = Api.with_signature(MIA), {"basket": ["S3", "TOTE"]}

    assert {"1", "adult"} < set(ids(ok(Api().post("/recommendations/", basket))["results"]))
    shelf = ok(widget.post("/recommendations/", basket))
    assert ids(shelf["results"]) == ["2"]
    widget.post("/clicks/", {"recommendation_id": shelf["recommendation_id"], "book_id": "2"})
    order(2)
    assert earned() == {"for-basket": Decimal("7.50")}


def test_a_guests_shopify_order_is_credited_by_the_note_on_its_cart(order, tmp_path):
    noted = f"Gift for: Noor Quill\n_shelf_7: grundy/S%32/{lasting_id('similar-1')}\nWrap: yes"
    path, refused = tmp_path / "orders.csv", tmp_path / "refused.csv"
    path.write_text(
        "Name,Financial Status,Created at,Lineitem quantity,Lineitem price,Lineitem sku,"
        f'Note Attributes\n#1,paid,{timezone.localdate()},many,9,S1,"{noted}"\n'
        "#1,,,1,7.50,S2,\n#1,,,1,12,S3,\n"
    )

    call_command("import_ratings", str(path), "--refused", str(refused))

    assert earned() == {"similar": Decimal("7.50")}
    assert "grundy/S%32" in refused.read_text()
    assert "Noor" not in refused.read_text()


def test_a_back_end_reaches_a_customer_by_their_address(order):
    order(1)
    back_end, customer = Api.with_key(feedback=True), Reader.objects.get()
    click = {"recommendation_id": back_end.read("/shelves/popular/")["recommendation_id"]}
    sale = {"reader": MIA, "book_id": "2", "occurred_at": timezone.now().isoformat()}

    back_end.post("/clicks/", click | {"book_id": "2", "reader": MIA})
    ok(back_end.post("/bulk/sales/", {"rows": [sale]}))
    assert (customer.clicks.count(), customer.sales.count()) == (1, 2)

    ok(back_end.patch(f"/readers/{MIA}/", {"keep_history": False}))
    assert back_end.delete(f"/readers/{MIA}/").status_code == 204
    ok(back_end.post("/bulk/sales/", {"rows": [sale | {"book_id": "3"}]}))
    assert (Reader.objects.count(), Sale.objects.count()) == (0, 3)


def test_an_address_that_is_the_shops_own_id_stays_that(order):
    mia = make_reader(external_id="mia@post.example")
    order(1)
    widget = Api.with_signature(MIA)
    shelf = widget.read("/shelves/popular/")
    widget.post("/clicks/", {"recommendation_id": shelf["recommendation_id"], "book_id": "2"})
    assert (mia.sales.count(), mia.clicks.count()) == (1, 1)

    made = ok(Api.with_key(feedback=True).patch("/readers/noor@post.example/", {"region": "Fife"}))
    assert made["external_id"] == "noor@post.example"
