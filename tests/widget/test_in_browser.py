"""The snippet in Chromium, on a plain page of another origin that has a strict content policy."""

import gzip
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.core.management import call_command
from django.utils import timezone
from playwright.sync_api import expect

from bookstore.api.models import WidgetSettings
from bookstore.catalog.models import Book, Edition
from bookstore.catalog.refresh import refresh_books
from bookstore.readers.models import Click, SaleCredit
from bookstore.staff.dashboard.shelf_use import ShelfUse
from recommendations import engagement
from recommendations.live import live_model
from recommendations.models import ShelfDay
from tests.api.clients import signature
from tests.factories import make_book, make_reader
from tests.shops import build_model, make_small_shop

HOSTILE = '"><img src=x onerror=alert(1)><b>&amp;'
WATCH = """
    window.shifted = 0; window.loads = 0;
    new PerformanceObserver((list) => list.getEntries().forEach((e) => (shifted += e.value)))
        .observe({type: "layout-shift", buffered: true});
    addEventListener("grundy-load", () => loads++);
"""


class HostPage(BaseHTTPRequestHandler):
    def do_GET(self):
        grundy = self.server.grundy
        policy = (
            f"default-src 'none'; script-src {grundy}; connect-src {grundy}; font-src {grundy}; "
            f"img-src {grundy}; require-trusted-types-for 'script'; trusted-types 'none'"
        )
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Security-Policy", policy)
        self.end_headers()
        body = self.server.body if self.path == "/" else "A product page"
        self.wfile.write(
            f'<!doctype html><html lang="en-GB"><title>Host</title><main>{body}<p>Below'.encode()
        )

    def log_message(self, *_):
        pass


@pytest.fixture
def host(browser, live_server, transactional_db, settings, tmp_path):
    """`host(markup)` opens a page of the shop's own site, once its shelves have answered."""
    settings.API_CALLS_FILE = tmp_path / "calls.sqlite3"
    server = ThreadingHTTPServer(("127.0.0.1", 0), HostPage)
    server.grundy, site = live_server.url, f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
    shop = make_small_shop(books_per_genre=6, readers_per_genre=3)
    for book in shop.fantasy:
        address = f"{site}/products/{book.public_id}?variant=1"
        Edition.objects.create(book=book, sku=f"S/{book.pk}", price="8.50", product_url=address)
    refresh_books([book.pk for book in shop.fantasy])
    WidgetSettings(sites=site).save()
    engagement.flush()
    ShelfDay.objects.all().delete()
    context, faults = browser.new_context(), []
    context.add_init_script(WATCH)
    page = context.new_page()
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("dialog", lambda dialog: faults.append(dialog.message))
    page.on("console", lambda said: print(said.text))  # Shown when a test fails.
    page.on("console", lambda said: "Policy" in said.text and faults.append(said.text))

    def open_page(markup, loading="async"):
        live_model(patient=True)  # Of two calls at once, one would still get the last test's.
        server.body = f'<script src="{live_server.url}/embed.js" {loading}></script>{markup}'
        page.goto(site)
        until(page, lambda: page.evaluate("loads") == markup.count("<grundy-shelf"))
        return page

    open_page.shop, open_page.page = shop, page
    yield open_page
    cookies = context.cookies()
    context.close()
    server.shutdown()
    server.server_close()
    assert (faults, cookies) == ([], [])


def until(page, holds):
    for _ in range(400):
        if holds():
            return
        page.wait_for_timeout(50)
    raise AssertionError("It never came to hold.")


def counts():
    engagement.flush()
    return {row.shelf: (row.shown, row.clicked) for row in ShelfDay.objects.all()}


def heights(page):
    return page.locator("grundy-shelf").evaluate_all("(all) => all.map((one) => one.offsetHeight)")


def test_the_script_is_small(client, db):
    answer = client.get("/embed.js", headers={"Accept-Encoding": "gzip"})
    assert len(answer.content) < 10_000 < len(gzip.decompress(answer.content))
    assert client.get("/embed.js", headers={"If-None-Match": answer["ETag"]}).status_code == 304


def test_a_click_and_then_an_imported_order_is_revenue_for_that_shelf(host, tmp_path):
    def order(row):
        path = tmp_path / "orders.csv"
        today = f"{timezone.localtime():%Y-%m-%d}"
        path.write_text(f"receipt,email,book_id,price,recommendation_id,date\n{row},{today}\n")
        call_command("import_ratings", str(path))

    # A visitor, by keyboard. The shop's site carries the link's id to the order.
    page = host(
        f'<grundy-shelf book="S/{host.shop.fantasy[0].pk}" limit="2"></grundy-shelf>'
        f'{"<br>" * 60}<grundy-shelf shelf="popular"></grundy-shelf>'
    )
    expect(page.locator(".price").first).to_have_text("£8.50")
    until(page, lambda: counts() == {"similar": (1, 0)})
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    page.wait_for_url("**/products/*")
    book, _, carried = page.url.split("/")[-1].partition("?variant=1&recommendation_id=")
    until(page, lambda: counts() == {"similar": (1, 1)})
    order(f"1,,{book},8.50,{carried.replace('%3A', ':')}")

    # A customer, whom the orders know only by e-mail address.
    signed = f'reader="Ann@example.org" signature="{signature("Ann@example.org")}"'
    page = host(f'<grundy-shelf shelf="popular" genre="fantasy" {signed}></grundy-shelf>')
    page.get_by_role("link").first.click()
    until(page, Click.objects.exists)
    order(f"2,ann@example.org,{Click.objects.get().book.public_id},7.25,")

    assert SaleCredit.objects.count() == 2
    earned = {row.shelf: float(row.figures.revenue) for row in ShelfUse(4).rows}
    assert earned == {"similar": 8.5, "popular": 7.25}


def test_shelves_fill_their_room_and_hostile_words_stay_text(host, live_server):
    make_book(HOSTILE, authors=[HOSTILE], cover_url=f"{live_server.url}/static/none.png")
    Edition.objects.update(product_url="javascript:alert(1)")
    build_model()
    page = host(
        '<grundy-shelf shelf="popular" limit="20"></grundy-shelf>'
        '<grundy-shelf basket="TOTE, heart-1"></grundy-shelf>',
        loading="",
    )
    popular, basket = page.locator("grundy-shelf").all()
    card = popular.locator("li", has_text="onerror")
    expect(card.locator(".title")).to_have_text(HOSTILE)
    card.scroll_into_view_if_needed()
    expect(card.locator(".cover i")).to_have_text(HOSTILE)  # Drawn when the picture failed.
    expect(page.locator("img")).to_have_count(0)
    assert card.locator("use").evaluate("(use) => use.getBBox().width") > 0
    assert popular.locator("a:not([href^='http'])").count() == 0
    expect(basket.locator(".title").first).to_contain_text("Heart")
    assert page.evaluate("shifted") == 0
    assert not [
        fault["id"]
        for fault in Axe().run(page).response["violations"]
        if fault["id"] != "page-has-heading-one"
    ]
    basket.evaluate("(shelf) => shelf.setAttribute('basket', 'dragon-1')")
    expect(basket.locator(".title").first).to_contain_text("Dragon")


def test_only_a_readers_own_live_signature_opens_their_shelf(host):
    fan = "romance-fan-0"
    given = [
        signature(fan),
        signature(fan, 60, "x"),
        signature(fan, -1),
        signature("fantasy-fan-0"),
    ]
    page = host(
        "".join(f'<grundy-shelf reader="{fan}" signature="{one}"></grundy-shelf>' for one in given)
        + f'<grundy-shelf book="heart-0" reader="{fan}" signature="{given[2]}"></grundy-shelf>'
    )
    assert heights(page) == [416, 0, 0, 0, 416]
    expect(page.get_by_role("heading")).to_have_text(["For you", "Similar books"])
    expect(page.locator(".title").first).to_contain_text("Heart")


def test_nothing_shows_for_an_unknown_book_an_unlisted_site_or_a_shop_that_is_down(host):
    tags = ['book="tote"', 'book=""', 'basket="tote"', 'basket=""', 'shelf="gone"']
    assert heights(host("".join(f"<grundy-shelf {t}></grundy-shelf>" for t in tags))) == [0] * 5
    host.page.route("**/api/**", lambda route: route.abort())
    assert heights(host('<grundy-shelf shelf="discover"></grundy-shelf>')) == [0]
    host.page.unroute("**/api/**")
    listed = WidgetSettings.load()
    listed.sites = ""
    listed.save()
    assert heights(host('<grundy-shelf shelf="popular"></grundy-shelf>')) == [0]


def test_the_discover_box_finds_books_from_words(host):
    for book in host.shop.romance:
        Edition.objects.create(book=book, pages=100)
    refresh_books(Book.objects.values_list("pk", flat=True))
    page = host('<grundy-shelf shelf="discover" limit="3"></grundy-shelf>')
    before = heights(page)
    page.set_viewport_size({"width": 240, "height": 700})
    width = page.get_by_role("searchbox").bounding_box()["width"]
    page.get_by_role("searchbox").fill("short romance")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("3 to try")
    expect(page.locator(".title", has_text="Heart")).to_have_count(3)
    assert page.get_by_role("searchbox").bounding_box()["width"] == width
    page.get_by_role("button", name="Remove Under 250").click()
    expect(page.get_by_role("status")).not_to_contain_text("Under 250")
    assert "short" not in page.get_by_role("searchbox").input_value()
    assert heights(page) == before
    until(page, lambda: "discover" in counts())


def test_staff_list_their_site_and_see_the_shelf_that_they_choose(open_page, transactional_db):
    make_small_shop(books_per_genre=4, readers_per_genre=2, model=False)
    owner = make_reader("olive")
    owner.user.is_staff = owner.user.is_superuser = True
    owner.user.save()
    page = open_page("/admin/", reader=owner, permissions=["clipboard-read", "clipboard-write"])
    page.get_by_role("link", name="Put shelves on your site").click()
    page.fill("#id_sites", "ftp://shop.example")
    page.click("text=Save addresses")
    expect(page.locator(".errorlist")).to_contain_text("is no address")
    page.fill("#id_sites", "Shop.example, https://www.shop.example:443/books?page=2")
    page.click("text=Save addresses")
    expect(page.get_by_text("on https://shop.example, https://www.shop.example.")).to_be_visible()
    page.select_option("#id_shelf", "popular")
    page.fill("#id_heading", HOSTILE)
    expect(page.locator("grundy-shelf h2")).to_have_text(HOSTILE)
    page.click("#copy")
    expect(page.locator("#copy")).to_have_text("Copied")
    script, shelf = page.evaluate("navigator.clipboard.readText()").splitlines()
    assert script.endswith('/embed.js" async></script>')
    assert shelf.startswith('<grundy-shelf shelf="popular" heading="&quot;&gt;&lt;img')
    secret = page.locator("#secret").text_content()
    page.click("text=Show the secret")
    page.click("text=Replace the secret")
    expect(page.locator("#secret")).not_to_have_text(secret)
