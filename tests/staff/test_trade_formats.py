"""Other programs' catalogues through the admin, and the fields that they fill."""

import pytest
from playwright.sync_api import expect

from bookstore.catalog.models import Book, Edition
from bookstore.staff.merging.merges import merge_books
from tests.factories import make_book
from tests.importing.catalogues import SALT_WIND, SQUARE, onix, product, title
from tests.staff.forms import saved
from tests.staff.test_books import form_of
from tests.staff.test_in_browser import assert_accessible, page, press  # noqa: F401


@pytest.mark.django_db(transaction=True)
def test_an_editor_imports_a_tills_list_and_fills_it_in_from_a_feed(page, run_queued_jobs):  # noqa: F811
    def upload(content):
        page.goto("/admin/")
        page.get_by_role("link", name="Import books or stock").click()
        file = {"name": "export", "mimeType": "text/plain", "buffer": content.encode()}
        page.get_by_label("Your file").set_input_files(file)
        press(page, "Upload")

    def finish(*expected):
        for button, then in [
            ("Preview", "Nothing has changed"),
            ("Confirm and import", "finished"),
        ]:
            press(page, button)
            expect(page.get_by_role("progressbar")).to_be_visible()
            run_queued_jobs()
            expect(page.get_by_role("status")).to_contain_text(then)
            for text in expected:
                expect(page.locator("#content")).to_contain_text(text)

    upload(SQUARE)
    expect(page.get_by_label("Current Quantity Fair")).to_have_value("quantity")
    finish("Format: Square items.", "Skipped 1 row (not a book): Gull Mug.")
    upload(onix(SALT_WIND, product(7, title("Not Ours"))))
    expect(page.locator("#content")).to_contain_text("Format: ONIX 3. It has no columns")
    assert_accessible(page)
    page.get_by_label("Only fill in the books that I have").check()
    finish("Format: ONIX 3.", "(not in your catalogue): Not Ours.")
    assert Book.objects.get(series__name="Tides").title == "Salt Wind"
    assert list(Edition.objects.values_list("quantity", flat=True)) == [2, 0, None]


def test_an_audience_is_staffs_choice_only_once_they_change_it(editor):
    book = make_book("Salt")
    Book.objects.update(audience="teen", audience_source="subjects")
    stored = Book.objects.values_list("audience", "audience_source", "language")
    saved(editor, form_of(book), language="English")
    assert stored.get() == ("teen", "subjects", "en")
    saved(editor, form_of(book), audience="adult", language="Yiddish")
    assert stored.get() == ("adult", "staff", "yi")
    loser, book = book, make_book("Salt again")
    merge_books(loser=loser, survivor=book)
    assert stored.get()[:2] == ("adult", "staff")
    saved(editor, form_of(book), audience="")
    assert stored.get()[:2] == ("", "")
