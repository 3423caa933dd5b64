import pytest

from bookstore.core.context import current_shop
from bookstore.core.models import Shop
from recommendations.models import SimilarOverride, StaffShelf
from recommendations.shelves import ShelfKey, ShelfKind, Shelves, Viewer
from tests.factories import make_book
from tests.shops import make_small_shop
from tests.staff.forms import act, saved, submit

SHELF = "/admin/recommendations/staffshelf/add/"


def test_shop_settings_apply_at_once(owner):
    assert current_shop().name == "Grundy"
    url = owner.get("/admin/core/shop/").url
    saved(owner, url, name="Ex Libris", currency="EUR", recommend_only_in_stock="on")
    assert (current_shop().name, current_shop().recommend_only_in_stock) == ("Ex Libris", True)


def test_a_shelf_cannot_end_before_it_starts(editor):
    dates = {"starts_on": "2030-02-01", "ends_on": "2030-01-01"}
    assert "cannot end before" in submit(editor, SHELF, dates, title="Winter", slug="winter").text


@pytest.mark.parametrize("inline", [True, False])
def test_a_book_cannot_be_pinned_to_itself(editor, inline):
    book = make_book()
    if inline:
        row = {"TOTAL_FORMS": 1, "0-other": book.pk, "0-action": "pin"}
        changes = {f"similar_overrides-{name}": value for name, value in row.items()}
        page = submit(editor, f"/admin/catalog/book/{book.pk}/change/", changes)
    else:
        url = "/admin/recommendations/similaroverride/add/"
        page = submit(editor, url, book=book.pk, other=book.pk)
    assert "cannot be on its own similar shelf" in page.text


def staff_picks():
    shelves = [shelf for shelf in Shelves(Viewer.visitor()).home() if shelf.title == "Winter"]
    return [item.book.title for shelf in shelves for item in shelf.items]


def test_a_staff_shelf_reaches_the_home_page_in_order_and_leaves_it(editor):
    picks = {"picks-0-book": make_book("Emma").pk, "picks-1-book": make_book("Dune").pk}
    assert staff_picks() == []
    saved(editor, SHELF, picks | {"picks-1-ORDER": 1}, title="Winter", slug="winter")
    assert staff_picks() == ["Dune", "Emma"]
    act(editor, SHELF.removesuffix("add/"), "delete_selected", StaffShelf.objects.all(), post="yes")
    assert staff_picks() == []


def test_a_pin_and_then_a_block_apply_at_once(editor):
    shop = make_small_shop(books_per_genre=6, readers_per_genre=2)
    book, other = shop.fantasy[0], shop.romance[0]

    def similar():
        shelf = Shelves(Viewer.visitor()).get(ShelfKey(ShelfKind.SIMILAR, book.pk), 12)
        return [item.book.id for item in shelf.items]

    url = "/admin/recommendations/similaroverride/"
    assert similar()[0] != other.pk
    saved(editor, f"{url}add/", book=book.pk, other=other.pk)
    assert similar()[0] == other.pk
    saved(editor, f"{url}{SimilarOverride.objects.get().pk}/change/", action="block")
    assert other.pk not in similar()


def test_a_staff_shelf_says_when_it_cannot_show(editor):
    def listed():
        return editor.get(SHELF.removesuffix("add/")).text

    saved(editor, SHELF, title="Empty", slug="empty")
    assert "Cannot show: it has no books" in listed()
    sold_out, hidden = make_book(editions=[{"quantity": 0}]), make_book(hidden=True)
    picks = {"picks-0-book": sold_out.pk, "picks-1-book": hidden.pk}
    saved(editor, SHELF, picks, title="Winter", slug="winter")
    assert ">Now<" in listed()
    Shop(recommend_only_in_stock=True).save()
    assert "Cannot show: its books are all hidden or out of stock" in listed()
