"""What an editor does, in Chromium, from the sign-in page on."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from bookstore.catalog.models import Book
from bookstore.readers.models import Rating
from bookstore.staff import long_edits
from recommendations.schedule import queue_what_is_due
from tests.factories import PASSWORD, make_book, make_reader, rate
from tests.shops import make_small_shop
from tests.staff.forms import workbook
from tests.staff.test_covers import picture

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


def test_a_cover_outlasts_two_mistakes_and_a_double_click_adds_one_book(page, client):
    make_book("Mort", editions=[{"isbn": "9780552131063"}])
    page.get_by_role("link", name="Add a book").click()
    page.get_by_label("Title:").fill("Eric")
    cover = {"name": "eric.png", "mimeType": "image/png", "buffer": picture((60, 90))}
    page.get_by_label("Upload a cover").set_input_files(cover)
    for isbn, error in [("9780552131064", "check digit"), ("0552131067", "belongs to “Mort”")]:
        page.locator("#id_editions-0-isbn").fill(isbn)
        press(page, "Save")
        expect(page.locator(".errorlist")).to_contain_text(error)
        expect(page.get_by_alt_text("New cover")).to_have_js_property("naturalWidth", 60)
    page.locator("#id_editions-0-isbn").fill("")

    def send_twice(route):  # The browser drops the first answer, but the server does the work.
        route.fetch(max_redirects=0)
        route.continue_()

    page.route("**/add/", send_twice, times=1)
    press(page, "Save")
    expect(page.get_by_text("was added successfully").first).to_be_visible()
    assert client.get(Book.objects.get(title="Eric").cover.url).getvalue().startswith(b"RIFF")


def test_a_stale_form_keeps_both_editors_changes(page):
    editions = [{"sku": "GONE"}, {"sku": "KEPT", "price": 5, "published_on": "1999-03-02"}]
    book = make_book("Emma", description="One.\nTwo.", editions=editions)
    page.goto(page.url + f"catalog/book/{book.pk}/change/")
    Book.objects.update(hidden=True, description="Three.")
    book.editions.filter(sku="GONE").delete()
    book.editions.update(published_on="2001-05-04")

    page.get_by_label("Title:").fill("Emma Again")
    page.locator("#id_editions-1-price").fill("6")
    press(page, "Save")
    expect(page.locator(".errorlist li")).to_contain_text(
        ["This book has changed since you opened it", "deleted 1 of its editions"]
    )
    expect(page.locator(".errorlist li")).to_have_count(2)
    press(page, "Save")

    expect(page.get_by_text("was changed successfully")).to_be_visible()
    stored = Book.objects.values_list("title", "hidden", "description").get()
    assert stored == ("Emma Again", True, "Three.")
    edition = book.editions.get()
    assert (edition.sku, edition.price, str(edition.published_on)) == ("KEPT", 6, "2001-05-04")


def test_a_large_edit_shows_its_progress_and_returns_to_the_list(
    page, run_queued_jobs, monkeypatch
):
    monkeypatch.setattr(long_edits, "MOST_BOOKS_IN_A_REQUEST", 1)
    make_book("Emma"), make_book("Mort")
    page.goto(page.url + "catalog/book/")
    page.locator("#action-toggle").check()
    page.locator("[name=action]").select_option("hide")
    page.locator("[name=index]").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    assert_accessible(page)
    run_queued_jobs()
    expect(page.get_by_text("2 books hidden from readers.")).to_be_visible()
    assert not Book.objects.visible().exists()
