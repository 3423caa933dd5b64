"""Search, import and deletion in Chromium. A console error fails any of these."""

import pytest
from django.contrib.auth.models import User
from playwright.sync_api import expect

from tests.factories import PASSWORD, make_book, rate
from tests.library.exports import goodreads, row, stars_of

pytestmark = pytest.mark.django_db(transaction=True)

EXPORT = goodreads(
    row("Emma", "Jane Austen", 5),
    row("Доводы рассудка", "Jane Austen", 3, year=1817),
    row("Solaris", "Stanisław Lem"),
)


@pytest.fixture(autouse=True)
def _persuasion(emma):
    make_book("Persuasion", authors=["Jane Austen"], year=1817, genres=["Romance", "Classics"])


def test_suggestions_appear_while_typing_and_follow_the_keyboard(open_page):
    page = open_page("/browse/")
    box, links = page.get_by_role("searchbox"), page.locator(".suggestions a")
    box.press_sequentially("austen")
    expect(links).to_have_count(2)
    box.press("Escape")
    expect(links).to_have_count(0)
    box.fill("persausion")
    expect(links).to_have_count(1)
    box.press("ArrowDown")
    expect(links).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Persuasion")


def test_search_and_filters_need_no_script(open_page):
    page = open_page("/browse/", java_script_enabled=False)
    page.get_by_role("searchbox").fill("austen")
    page.keyboard.press("Enter")
    page.wait_for_url("**/search/*")
    page.get_by_label("From year").fill("1816")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator(".card-title")).to_have_text(["Persuasion"])


def test_an_import_shows_its_progress_then_its_report_and_questions(
    open_page, reader, run_queued_jobs
):
    page = open_page("/import/", reader=reader)
    file = {"name": "export.csv", "mimeType": "text/csv", "buffer": EXPORT}
    page.get_by_label("Your export").set_input_files(file)
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    run_queued_jobs()
    expect(page.get_by_role("heading", name="3 rows from Goodreads")).to_be_visible()
    page.get_by_role("link", name="Choose 1 book").click()
    page.get_by_role("button", name="Persuasion").click()
    expect(page.get_by_role("heading", name="Nothing left to choose")).to_be_visible()
    assert stars_of(reader) == {"Emma": 5, "Persuasion": 3}


def test_a_reader_downloads_their_books_and_leaves(open_page, reader, emma):
    rate(reader, emma)
    page = open_page(emma.get_absolute_url(), reader=reader)
    page.goto("/account/")
    page.get_by_role("link", name="Delete my account").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="download your books").click()
    assert "Emma" in download.value.path().read_text(encoding="utf-8")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Delete my account").click()
    expect(page.get_by_text("have been deleted")).to_be_visible()
    assert not User.objects.exists()
    assert {cookie["name"] for cookie in page.context.cookies()} <= {"csrftoken"}
