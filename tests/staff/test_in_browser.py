"""What an editor does, in Chromium, from the sign-in page on."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from bookstore.catalog.models import Book
from bookstore.readers.models import Rating
from recommendations.schedule import queue_what_is_due
from tests.factories import PASSWORD, make_book, make_reader, rate
from tests.shops import make_small_shop
from tests.staff.forms import workbook

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def page(editor, open_page):
    page = open_page("/admin/")
    page.fill("[name=login]", "edith")
    page.fill("[name=password]", PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="What would you like to do?")).to_be_visible()
    return page


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def assert_accessible(page):
    results = Axe().run(page, "#content", {"preload": False})  # Its preloading breaks the CSP.
    assert not results.violations_count, results.generate_snapshot()


def test_an_editor_imports_a_spreadsheet_and_finds_the_book_with_similar_ones(
    page, run_queued_jobs
):
    make_small_shop(books_per_genre=6, readers_per_genre=3)
    rows = [
        ["Autumn delivery"],
        ["Wording on spine", "Author(s)", "Section", "Blurb", "Qty"],
        ["The Ember Crown", "Holt, Mara", "Fantasy", "A wizard and a dragon seek a crown.", 3],
    ]
    file = {"name": "autumn.xlsx", "mimeType": "application/zip", "buffer": workbook(Stock=rows)}

    page.get_by_role("link", name="Import books or stock").click()
    page.get_by_label("Your file").set_input_files(file)
    press(page, "Upload")
    expect(page.get_by_label("Author(s)")).to_have_value("authors")
    expect(page.get_by_label("Wording on spine")).to_have_value("")
    assert_accessible(page)
    page.get_by_label("Wording on spine").select_option(label="Title")
    for button, then in [
        ("Preview", "Nothing has changed yet"),
        ("Confirm and import", "finished"),
    ]:
        assert not Book.objects.filter(title="The Ember Crown").exists()
        press(page, button)
        expect(page.get_by_role("progressbar")).to_be_visible()
        run_queued_jobs()
        expect(page.get_by_role("status")).to_contain_text(then)
    queue_what_is_due()  # As beat does.
    run_queued_jobs()

    page.goto("/search/?q=ember+crown")
    page.get_by_role("main").get_by_role("link", name="The Ember Crown").first.click()
    expect(page.get_by_role("heading", level=1)).to_have_text("The Ember Crown")
    expect(page.get_by_role("main")).to_contain_text("Mara Holt")
    similar = page.locator("section", has=page.get_by_role("heading", name="Similar")).last
    expect(similar.get_by_role("link").first).to_be_visible()
    expect(similar).to_contain_text("Dragon")


def test_an_editor_merges_two_books_and_only_the_older_of_a_pair_of_ratings_goes(
    page, run_queued_jobs
):
    kept = make_book("Emma", authors=["Jane Austen"])
    gone = make_book("Emma: A Novel", authors=["Jane Austen"])
    ann, bo, both = (make_reader() for _ in range(3))
    for reader, book, stars in [(ann, kept, 4), (bo, gone, 3), (both, kept, 1), (both, gone, 5)]:
        rate(reader, book, stars)

    page.get_by_role("link", name="Merge duplicates").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    run_queued_jobs()
    page.get_by_role("link", name="Merge…").click()
    page.locator(f"[name=survivor][value='{kept.pk}']").check()
    assert_accessible(page)
    press(page, "Merge")
    expect(page.get_by_text("Merged into “Emma”.")).to_be_visible()

    assert set(Rating.objects.values_list("reader", "book", "stars")) == {
        (ann.pk, kept.pk, 4),
        (bo.pk, kept.pk, 3),
        (both.pk, kept.pk, 5),
    }
    page.goto(gone.get_absolute_url())
    expect(page.get_by_role("heading", level=1)).to_have_text("Emma")


def test_an_editor_adds_a_book_choosing_its_author_as_they_type(page):
    make_book("Mort", authors=["Terry Pratchett"])
    page.get_by_role("link", name="Add a book").click()
    page.get_by_label("Title:").fill("Eric")
    page.locator("#credits-0 .select2").click()
    page.get_by_role("searchbox").fill("pratch")
    page.get_by_role("option", name="Terry Pratchett").click()
    press(page, "Save")
    expect(page.get_by_role("row", name="Eric")).to_contain_text("Terry Pratchett")


def test_an_editor_splits_a_workbook_off_its_course_book(page):
    editions = [{"sku": "COURSE", "price": 25}, {"sku": "WORK", "price": 9}]
    book = make_book("Maths", authors=["Ann Lee"], series="Sums", editions=editions)
    page.goto(page.url + f"catalog/book/{book.pk}/change/")
    page.get_by_role("link", name="Split off an edition").click()
    page.get_by_label("WORK · 9.00").check()
    page.get_by_label("Title of the new book").fill("Maths (Workbook)")
    assert_accessible(page)
    press(page, "Split")
    expect(page.get_by_text("is now a book of its own")).to_be_visible()
    assert Book.objects.get(editions__sku="WORK").title == "Maths (Workbook)"
