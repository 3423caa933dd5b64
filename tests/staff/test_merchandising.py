import pytest

from bookstore.core.context import current_shop
from tests.factories import make_book
from tests.staff.forms import saved, submit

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
