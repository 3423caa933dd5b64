"""Search, import and deletion in Chromium. A console error fails any of these."""

import pytest
from django.contrib.auth.models import User
from playwright.sync_api import expect

from bookstore.readers.models import KeptRow
from tests.factories import PASSWORD, make_book, rate
from tests.library.exports import bring, goodreads, row, stars_of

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
    expect(page.get_by_text("Nothing left to choose")).to_be_visible()
    assert stars_of(reader) == {"Emma": 5, "Persuasion": 3}


@pytest.mark.parametrize("script", [True, False])
def test_an_answer_stays_in_place_can_be_changed_and_shows_in_the_report(open_page, reader, script):
    bring(reader, goodreads(*(row(f"Книга {name}", "Jane Austen") for name in "АБВГДЕЖЗИК")))
    page = open_page("/import/review/", reader=reader, java_script_enabled=script)
    seventh = page.locator(".question").nth(6)

    def press(name, then):
        seventh.get_by_role("button", name=name).click()
        expect(seventh.get_by_text(then)).to_be_in_viewport()
        expect(page.get_by_role("heading", level=1)).not_to_be_in_viewport()

    press("Emma", then="You chose Emma")
    expect(page.get_by_text("9 left to choose")).to_be_attached()
    press("Undo", then="None of these")
    assert stars_of(reader) == {}
    press("None of these", then="Skipped")
    press("Undo", then="None of these")
    press("Persuasion", then="You chose Persuasion")
    assert stars_of(reader) == {"Persuasion": 4}
    page.get_by_role("button", name="Skip all").click()
    page.get_by_role("link", name="Back to the report").click()
    expect(page.get_by_role("link", name="9 Skipped by you")).to_be_visible()
    page.get_by_role("link", name="1 Chosen by you").click()
    expect(page.get_by_role("row", name="Книга Ж")).to_contain_text("Persuasion")
    page.get_by_role("link", name="Change your answers").click()
    expect(page.get_by_role("button", name="Undo")).to_have_count(10)


def test_a_translation_is_offered_its_authors_best_known_books_and_then_all(open_page, reader):
    for name in "ABCDEFGHIJKLMN":
        make_book(f"Plan {name}", authors=["Stephen King"], rating_count=2, star_sum=8)
    make_book("The Shining", authors=["Stephen King"], rating_count=90, star_sum=400)
    make_book("Rage", authors=["Stephen King"])
    bring(reader, goodreads(row("El resplandor", "Stephen King")))
    page = open_page("/import/review/", reader=reader)
    expect(page.get_by_role("button", name="The Shining")).to_be_visible()
    page.get_by_role("link", name="More by Stephen King").click()
    expect(page.locator(".candidate")).to_have_count(16)
    page.get_by_role("button", name="Rage").click()
    expect(page.get_by_role("button", name="Undo")).to_be_focused()
    assert stars_of(reader) == {"Rage": 4}


def test_a_row_that_was_not_asked_about_can_be_given_its_book_from_the_report(open_page, reader):
    bring(reader, goodreads(row("Anne Elliot", "Jane Austen")))
    page = open_page("/import/?rows=waiting", reader=reader)
    page.get_by_role("link", name="Look for it").click()
    page.get_by_role("button", name="Persuasion").click()
    expect(page.get_by_text("You chose Persuasion")).to_be_visible()
    assert stars_of(reader) == {"Persuasion": 4}


def test_forgetting_asks_first(open_page, reader):
    bring(reader, EXPORT)
    page = open_page("/import/", reader=reader)
    page.get_by_role("link", name="Forget them").click()
    expect(page.get_by_text("So do 2 unmatched rows")).to_be_visible()
    page.get_by_role("link", name="Keep them").click()
    assert KeptRow.objects.count() == 2
    page.get_by_role("link", name="Forget them").click()
    page.get_by_role("button", name="Forget them").click()
    expect(page.get_by_text("Your ratings stay")).to_be_visible()
    assert (KeptRow.objects.count(), stars_of(reader)) == (0, {"Emma": 5})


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
