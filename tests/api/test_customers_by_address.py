"""Orders know a customer by a digest of their address. Every call must find the same reader."""

from decimal import Decimal

import pytest
from django.core.management import call_command
from django.utils import timezone

from bookstore.readers.models import Reader, Sale
from bookstore.staff.dashboard.shelf_use import ShelfUse
from tests.api.clients import Api, ids, ok
from tests.factories import make_reader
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

    def import_order(n, export="Shopify"):
        path = tmp_path / f"{n}.csv"
        path.write_text(EXPORTS[export].format(n=n, now=f"{timezone.localtime():%Y-%m-%d %H:%M}"))
        call_command("import_ratings", str(path))

    return import_order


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
    assert {row.shelf: row.figures.revenue for row in ShelfUse(4).rows} == {
        "for-you": Decimal("7.50")
    }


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
