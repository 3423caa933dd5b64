from decimal import Decimal

from django.core.management import call_command
from django.utils import timezone

from bookstore.readers.models import Click
from bookstore.staff.dashboard.shelf_use import ShelfUse
from tests.factories import make_book, make_reader
from tests.servers import wait_until


def test_a_double_click_counts_once_and_an_order_after_it_is_that_shelfs(
    open_page, shelf_counts, tmp_path
):
    make_book("Dune", public_id="dune")
    page = open_page("/shelves/popular/", reader=make_reader("ann", external_id="7"))
    # A slow server leaves the page in place for the second click.
    page.evaluate("addEventListener('click', event => event.preventDefault())")
    page.locator(".card > a").dblclick()
    wait_until(lambda: Click.objects.count() == 2, "both reports", seconds=10)
    assert shelf_counts()["popular"][1] == 1

    orders = tmp_path / "orders.csv"
    orders.write_text(f"customer,book_id,quantity,price,date\n7,dune,1,9.99,{timezone.localdate()}")
    call_command("import_ratings", orders)

    [row] = ShelfUse(4).rows
    assert (row.title, row.figures.revenue) == ("Popular", Decimal("9.99"))
