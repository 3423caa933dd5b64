"""The storefront in Chromium."""

import re
import threading
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from bookstore.readers.models import Rating, Source
from bookstore.readers.statuses import set_status
from tests.factories import PASSWORD, make_book, make_reader, rate
from tests.servers import wait_until
from tests.shops import make_small_shop
from tests.staff.test_covers import picture

pytestmark = pytest.mark.django_db(transaction=True)


def point_at(scope, stars):
    """Where that many stars end, less a little."""
    widget = scope.locator(".stars").first
    widget.page.wait_for_load_state()  # Until then it may be unstyled, and its script absent.
    box = widget.bounding_box()
    return widget, {"x": box["width"] * (stars - 0.2) / 5, "y": box["height"] / 2}


def give(scope, stars):
    widget, position = point_at(scope, stars)
    widget.click(position=position)


def toast(page):
    return page.locator(".toast")


def test_from_a_visitors_first_star_to_a_personal_shelf(open_page):
    make_small_shop(readers_per_genre=4)
    page = open_page("/")
    give(page.locator(".card", has_text="Dragon").first, 4.5)
    toast(page).get_by_role("link", name="Join").click()
    page.fill("[name=username]", "ann")
    page.fill("[name=email]", "ann@example.org")
    page.fill("[name=password1]", PASSWORD)
    page.get_by_role("button", name="Create account").click()

    expect(page.get_by_text("We kept what you said about 1 book")).to_be_visible()
    page.locator(".tile", has_text="Fantasy").click()
    page.get_by_role("button", name="Continue").click()
    page.wait_for_url("**/welcome/books/")
    give(page.locator(".card", has_text="Dragon").first, 5)
    expect(page.get_by_text("2 of 5 rated")).to_be_visible()
    page.locator(".pager").scroll_into_view_if_needed()
    expect(page.locator(".batch").nth(1)).to_be_visible()
    titles = page.locator(".card-title").all_inner_texts()
    assert len(titles) == len(set(titles))

    page.get_by_role("link", name="Show my shelves").click()
    expect(page.locator(".spotlight h2")).to_contain_text("Dragon")
    expect(page.get_by_role("heading", name="For you")).to_be_visible()
    stars = Rating.objects.filter(reader__user__username="ann").values_list("stars", flat=True)
    assert sorted(stars) == [4.5, 5]


def test_rating_clearing_wanting_and_undoing_need_no_reload(open_page):
    ann, _ = make_reader("ann"), make_book("Dune")
    page = open_page("/", reader=ann)
    page.evaluate("window.sameDocument = true")
    card = page.locator(".card")
    give(card, 3.5)
    expect(toast(page)).to_contain_text("You gave “Dune” 3.5 stars")
    card.get_by_role("button", name="Clear rating").click()
    expect(toast(page)).to_contain_text("no longer rated")
    assert not ann.ratings.exists()
    toast(page).get_by_role("button", name="Undo").click()
    expect(toast(page)).to_have_text("Undone. You gave “Dune” 3.5 stars.")
    expect(card.get_by_role("slider")).to_have_value("3.5")
    card.get_by_role("button", name="Want to read").click()
    expect(toast(page)).to_contain_text("Want to read")
    expect(card.get_by_role("button", name="Want to read", pressed=True)).to_be_visible()
    assert (ann.ratings.get().stars, ann.statuses.get().status) == (3.5, "want")
    assert page.evaluate("window.sameDocument")


def test_a_failed_save_says_so_and_can_be_tried_again(open_page):
    ann, book = make_reader("ann"), make_book()
    page = open_page(book.get_absolute_url(), reader=ann, expected_errors=["ERR_FAILED"])
    page.route("**/opinions/", lambda route: route.abort(), times=1)
    give(page, 4)
    expect(toast(page)).to_contain_text("That was not saved")
    expect(page.get_by_role("slider")).to_have_value("0")
    toast(page).get_by_role("button", name="Try again").click()
    expect(toast(page)).to_contain_text("4 stars")
    assert ann.ratings.get().stars == 4


def test_the_keyboard_rates_and_undoes_the_latest_change_however_far_it_has_got(open_page):
    ann, dune, _ = make_reader("ann"), make_book("Dune"), make_book("Emma")
    page = open_page("/browse/?sort=title", reader=ann)
    page.clock.install()
    page.clock.pause_at(datetime.now(UTC) + timedelta(minutes=1))  # Stars settle when told to.
    first, second = page.get_by_role("slider").all()
    for key in ("End", "ArrowLeft", "Enter"):
        first.press(key)
    expect(toast(page)).to_contain_text("“Dune” 4.5 stars")

    for key in ("ArrowRight", "Control+z"):  # Not yet sent.
        second.press(key)
    expect(toast(page)).to_have_text("Undone. “Emma” is as it was.")
    expect(second).to_have_value("0")
    page.clock.run_for(2000)

    held = []
    page.route("**/opinions/", lambda route: held.append(route), times=1)
    for key in ("End", "Enter", "Control+z"):  # Sent, and not yet answered.
        second.press(key)
    wait_until(lambda: page.title() and held, "the save")
    held[0].continue_()
    expect(toast(page)).to_have_text("Undone. “Emma” is no longer rated.")
    assert list(ann.ratings.values_list("book", "stars")) == [(dune.pk, 4.5)]


def test_a_rated_book_leaves_its_list_and_the_counts_follow(open_page):
    ann, book = make_reader("ann"), make_book("Dune")
    set_status(reader=ann, book_id=book.pk, status="want", source=Source.SITE)
    page = open_page("/my/books/want/", reader=ann)
    tabs = page.get_by_label("Your lists")
    give(page, 4)
    expect(toast(page)).to_contain_text("It is off your “Want to read” list.")
    expect(page.get_by_role("button", name="Want to read", pressed=False)).to_be_visible()
    expect(tabs).to_contain_text(re.compile(r"Rated 1\s*Want to read 0"))
    toast(page).get_by_role("button", name="Undo").click()
    expect(tabs).to_contain_text(re.compile(r"Rated 0\s*Want to read 1"))
    expect(page.get_by_role("button", name="Want to read", pressed=True)).to_be_visible()


def test_on_a_phone_a_cards_targets_fit_a_finger_and_say_what_they_do(open_page):
    ann, _ = make_reader("ann"), make_book("Dune")
    rate(ann, make_book("Emma"))
    page = open_page("/", reader=ann, has_touch=True, viewport={"width": 360, "height": 700})
    for path, buttons in [("/", "Not interested"), ("/my/books/", "Clear rating")]:
        page.goto(path)
        card = page.locator(".card").first
        stars = card.get_by_role("slider").bounding_box()
        assert min(stars["width"] / 5, stars["height"]) >= 24
        assert stars["width"] <= card.bounding_box()["width"]
        for name in ("Want to read", buttons):
            button = card.get_by_role("button", name=name)
            assert min(button.bounding_box()["width"], button.bounding_box()["height"]) >= 24
            assert button.evaluate("b => getComputedStyle(b, '::after').content") == f'"{name}"'


def test_the_language_menu_has_names_owns_up_to_unknowns_and_matches_the_list(open_page):
    for title, language in [("Emma", "en"), ("Noli", "fil"), ("Rosetta", "mul"), ("Tao", "")]:
        make_book(title, language=language)
    page = open_page("/browse/?sort=title")
    menu, titles = page.get_by_label("Language"), page.locator(".card-title")
    expect(menu.locator("option")).to_have_text(
        ["Any", "English", "Filipino", "Multiple languages"]
    )
    menu.select_option(label="English")
    page.get_by_role("button", name="Apply").click()
    expect(titles).to_have_text(["Emma"])
    expect(page.get_by_text("1 book whose language we do not know is left out")).to_be_visible()
    page.get_by_role("link", name="Include it").click()
    expect(titles).to_have_text(["Emma", "Tao"])
    page.go_back()
    page.go_back()
    expect(titles).to_have_count(4)
    expect(menu).to_have_value("")

    menu.select_option(label="English")  # Playwright turns off the cache that keeps pages whole.
    page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', { persisted: true }))")
    expect(menu).to_have_value("")


def test_a_second_tap_on_a_star_halves_it(open_page):
    ann, book = make_reader("ann"), make_book()
    page = open_page(book.get_absolute_url(), reader=ann, has_touch=True)
    widget, position = point_at(page, 3.5)
    for expected in (" 4 stars", " 3.5 stars"):
        widget.tap(position=position)
        expect(toast(page)).to_contain_text(expected)


def test_every_action_works_without_javascript(open_page):
    ann, _, second = make_reader("ann"), make_book("Dune"), make_book("Emma")
    page = open_page("/shelves/popular/", reader=ann, java_script_enabled=False)
    card = page.locator(".card", has_text="Emma")
    card.get_by_role("button", name="Not interested").click()
    page.get_by_role("button", name="Undo").click()
    card.get_by_role("slider").press("Enter")
    expect(page.get_by_text("That was not saved")).to_be_visible()
    give(card, 3.7)
    card.get_by_role("button", name="Save stars").click()
    expect(page.get_by_text("You gave “Emma” 3.5 stars")).to_be_visible()
    assert ann.ratings.get().book == second
    assert not ann.statuses.exists()


def test_going_back_shows_what_was_rated_since(open_page):
    ann = make_reader("ann")
    rate(ann, make_book("Dune"), 1)
    page = open_page("/my/books/", reader=ann)
    page.locator(".card > a").click()
    page.wait_for_url("**/dune/")
    give(page, 4)
    expect(toast(page)).to_contain_text("4 stars")
    page.go_back()
    expect(page.locator(".card").get_by_role("slider")).to_have_value("4")


def test_lists_filter_and_grow_in_place(open_page, monkeypatch):
    monkeypatch.setattr("bookstore.storefront.views.shelves.PAGE_SIZE", 2)
    ann = make_reader("ann")
    books = [make_book(title) for title in ("Ada", "Beloved", "Cal", "Dune", "Emma")]
    rate(ann, books[0])
    rate(ann, books[1])
    page = open_page("/my/books/", reader=ann)
    page.get_by_label("Search this list").fill("belov")
    expect(page.locator(".card-title")).to_have_text(["Beloved"])
    page.goto("/shelves/popular/")
    page.get_by_role("link", name="More books").click()
    expect(page.locator(".card-title")).to_have_text(["Cal", "Dune", "Emma"])
    expect(page.locator(".batch").last).to_be_focused()


def test_a_shelf_is_credited_with_what_follows_a_click(open_page, shelf_counts):
    ann, book = make_reader("ann"), make_book("Dune")
    page = open_page("/my/books/", reader=ann)
    with page.expect_response("**/engagement/"):
        page.goto("/shelves/popular/")
    page.locator(".card > a").click()
    page.wait_for_url(f"**{book.get_absolute_url()}")
    give(page, 5)
    expect(toast(page)).to_contain_text("5 stars")
    wait_until(lambda: shelf_counts() == {"popular": (1, 1, 0, 1)}, "the counts", seconds=10)


@pytest.fixture
def cover_host():
    """Another site, with covers good and bad. /slow sends nothing until `release` is set."""
    red = picture((300, 450), "JPEG", colour="red")
    files = {
        "/good": red,
        "/slow": red,
        "/wide": picture((900, 200), colour="red"),
        "/dot": picture((1, 1), "GIF", "RGBA"),  # What some hosts send for "no cover".
        "/page": b"<h1>Sign in</h1>",
        "/empty": b"",
        "/cut-short": red[:100],
    }

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.referrers.add(self.headers["Referer"])
            if self.path == "/slow":
                server.release.wait()
            self.send_response(200 if self.path in files else 404)
            self.end_headers()
            self.wfile.write(files.get(self.path, b""))

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.release, server.referrers = threading.Event(), set()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.release.set()
        server.shutdown()


def test_real_covers_hide_the_generated_ones_and_slow_or_broken_ones_do_not(open_page, cover_host):
    good, bad = ["good", "wide"], ["dot", "page", "empty", "cut-short", "missing"]
    for name in [*good, *bad, "slow"]:
        make_book(name, cover_url=f"{cover_host.url}/{name}")
    page = open_page("/robots.txt", reader=make_reader("ann"), expected_errors=["404"])
    page.route(f"{cover_host.url}/*", lambda route: route.continue_())
    page.goto("/browse/", wait_until="domcontentloaded")

    def card(name):
        return page.locator(".card", has=page.locator(f"img[src$='/{name}']"))

    def redness(name):
        """The share of the cover that is the picture's red."""
        pixels = np.asarray(Image.open(BytesIO(card(name).locator(".cover").screenshot())))
        return ((pixels[..., 0] > 200) & (pixels[..., 1] < 60)).mean()

    def leaves_no_mark(name):
        cover, image = card(name).locator(".cover"), card(name).locator("img")
        shown = cover.screenshot()
        image.evaluate("image => image.hidden = true")
        generated = cover.screenshot()
        image.evaluate("image => image.hidden = false")
        return shown == generated

    for name in [*good, *bad]:
        card(name).scroll_into_view_if_needed()
        expect(card(name).locator("img")).to_have_js_property("complete", True)
    assert [name for name in good if redness(name) < 0.9] == []
    assert [name for name in [*bad, "slow"] if not leaves_no_mark(name)] == []

    card("slow").get_by_role("button", name="Want to read").click()
    expect(toast(page)).to_contain_text("Want to read")
    box = card("slow").bounding_box()
    cover_host.release.set()
    expect(card("slow").locator("img")).to_have_js_property("naturalWidth", 300)
    assert redness("slow") > 0.9
    assert card("slow").bounding_box() == box
    assert cover_host.referrers == {None}


def test_the_keyboard_can_skip_a_shelf(open_page):
    make_small_shop(readers_per_genre=2)
    page = open_page("/", java_script_enabled=False)
    see_all = page.get_by_role("link", name="See all")
    see_all.first.focus()
    for key in ("Tab", "Enter", "Tab"):
        page.keyboard.press(key)
    expect(see_all.nth(1)).to_be_focused()
