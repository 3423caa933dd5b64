"""Which shelf an imported sale or loan counts for."""

from datetime import datetime, timedelta

import pytest
from django.core.signing import TimestampSigner
from django.utils import timezone

from bookstore.catalog.models import Book
from bookstore.demo.starter.shelf_use import simulate_shelf_use
from bookstore.readers import tasks
from bookstore.readers.accounts import delete_reader
from bookstore.readers.models import Click, Reader, Sale
from bookstore.readers.profiles import personal_details
from bookstore.readers.recommendation_ids import lasting_id, new_id
from bookstore.staff.dashboard.shelf_use import ShelfUse
from recommendations import engagement
from recommendations.shelves import ShelfKey
from tests.factories import make_book, make_reader

HEADER = "customer,book_id,receipt,quantity,price,date,recommendation_id\n"


@pytest.fixture(autouse=True)
def _two_books_and_readers(db):
    for name in "AB":
        make_book(name, public_id=name, editions=[{"sku": f"SKU-{name}"}])
    for name in ("ann", "bob"):
        make_reader(external_id=name)


def ago(days, time="12:00:30"):
    return f"{timezone.localdate() - timedelta(days=days)} {time}".strip()


def click(shelf, moment, reader="ann", book="A"):
    engagement.report(
        ShelfKey.parse(shelf),
        engagement.Event.CLICKED,
        book_id=Book.objects.get(public_id=book).pk,
        reader=Reader.objects.get(external_id=reader),
    )
    at = timezone.make_aware(datetime.fromisoformat(moment))
    Click.objects.filter(pk=Click.objects.latest("pk").pk).update(clicked_at=at)


def line(days, reader="ann", receipt="", copies=1, price="10", shelf_id="", time="12:00:30"):
    return f"{reader},A,{receipt},{copies},{price},{ago(days, time)},{shelf_id}\n"


def earned():
    rows = [row for row in ShelfUse(12).rows if row.figures.sold]
    return {row.shelf: (row.figures.sold, float(row.figures.revenue)) for row in rows}


@pytest.mark.parametrize(
    ("clicked", "sold_at", "counts"),
    [
        ((19, "12:00:31"), "12:00:30", True),
        ((19, "12:00:29"), "12:00:30", False),
        ((5, "12:00:31"), "12:00:30", False),
        ((5, "12:00:40"), "12:00", True),
        ((5, "12:01:01"), "12:00", False),
        ((5, "23:00"), "", True),
        ((4, "00:01"), "", False),
    ],
)
def test_a_click_counts_for_14_days_as_exactly_as_the_till_tells(run, clicked, sold_at, counts):
    click("trending", ago(*clicked))
    run("import_ratings", HEADER + line(5, time=sold_at))
    assert earned() == ({"trending": (1, 10)} if counts else {})


def test_it_takes_that_readers_last_click_on_that_book(run):
    click("new", ago(9))
    click("because-7", ago(8))
    click("popular", ago(7), book="B")
    click("trending", ago(6), reader="bob")
    run("import_ratings", HEADER + line(5, copies=2) + line(5, reader="CASH"))
    assert earned() == {"because": (2, 20)}


def test_an_id_wins_over_a_click_unless_the_shop_never_gave_it(run):
    click("new", ago(6))
    released = TimestampSigner(salt="api.recommendation").sign("similar-3:serial")
    ids = [new_id("popular"), lasting_id("popular"), released, "popular", "a:b", "é:b:c:d"]
    output = run("import_ratings", HEADER + "".join(line(5, shelf_id=given) for given in ids))
    assert output.count("credits none") == 3
    assert earned() == {"popular": (2, 20), "similar": (1, 10), "new": (3, 30)}


def test_a_late_file_counts_once_in_its_own_week_and_outlasts_the_click_and_the_reader(run):
    click("new", ago(44))
    tasks.prune()
    assert personal_details(Reader.objects.get(external_id="ann"))["opened_from_shelves"]
    run("import_ratings", HEADER + line(31, price=""))
    assert ShelfUse(12).total.unpriced == 1
    Click.objects.update(clicked_at=timezone.now() - timedelta(days=46))
    tasks.prune()
    assert not Click.objects.exists()

    run("import_ratings", HEADER + line(31) + line(2, reader="bob"))
    click("new", ago(1))
    delete_reader(reader=Reader.objects.get(external_id="ann"))

    assert earned() == {"new": (1, 10)}
    assert not ShelfUse(4).total.sold
    assert not Click.objects.exists()


@pytest.mark.parametrize("refund_first", [False, True])
@pytest.mark.parametrize(
    "known_by", [{"reader": "ann"}, {"receipt": "7"}, {"shelf_id": lasting_id("new")}]
)
def test_a_refund_takes_back_its_copies_and_no_more(run, known_by, refund_first):
    sale = line(30, receipt="7", copies=3, shelf_id=lasting_id("new"))
    first, second = (line(days, **{"reader": ""} | known_by, copies=-2) for days in (3, 2))
    for text in [first, sale] if refund_first else [sale, first]:
        run("import_ratings", HEADER + text)
    assert earned() == {"new": (1, 10)}

    run("import_ratings", HEADER + second)
    assert (ShelfUse(12).total.sold, ShelfUse(12).total.revenue) == (0, 0)

    run("import_ratings", HEADER + second, "--undo")
    assert earned() == {"new": (1, 10)}
    run("import_ratings", HEADER + sale, "--undo")
    assert ShelfUse(12).total.sold == 0


def test_the_refund_of_another_sale_takes_nothing(run):
    click("new", ago(41))
    sales = line(40, receipt="1") + line(10, receipt="2") + line(10, reader="bob")
    refunds = line(9, receipt="3", copies=-1) + line(9, reader="bob", copies=-1)
    run("import_ratings", HEADER + sales + refunds + line(50, copies=-1))
    assert earned() == {"new": (1, 10)}


def test_a_web_shops_order_carries_the_id_until_a_later_export_refunds_it(run):
    def export(status):
        return (
            "Name,Financial Status,Created at,Lineitem quantity,Lineitem price,Lineitem sku,"
            f"recommendation_id\n#1,{status},{ago(3)},1,8.50,SKU-A,{lasting_id('new')}"
        )

    assert "Shopify" in run("import_ratings", export("paid"))
    assert earned() == {"new": (1, 8.5)}
    run("import_ratings", export("refunded"))
    assert earned() == {}


def test_a_librarys_dashboard_has_loans_and_no_revenue(run):
    click("new", ago(3))
    run("import_ratings", f"customer,book_id,kind,date\nann,A,loan,{ago(2)}")
    charts = {chart.title: chart.total for chart in ShelfUse(4).charts()}
    assert list(charts) == ["Views", "Clicks", "Credited loans"]
    assert charts["Credited loans"] == 1


def test_the_starter_shop_has_credited_sales_and_a_second_run_adds_none(run):
    run("import_ratings", HEADER + "".join(line(days, price="") for days in range(1, 60)))
    simulate_shelf_use(today=timezone.localdate())
    first = ShelfUse(12).total
    simulate_shelf_use(today=timezone.localdate())
    assert ShelfUse(12).total == first
    assert 0 < first.sold < Sale.objects.count() < first.revenue
    assert 0 < first.clicked < first.shown
