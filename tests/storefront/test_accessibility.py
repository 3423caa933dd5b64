"""axe-core on every page that a reader can meet, light and dark, at a phone's width."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.template.loader import render_to_string
from playwright.sync_api import expect

from bookstore.api.credentials import create_token
from bookstore.core.models import Shop
from bookstore.readers.reset_links import reset_link
from tests.factories import make_book, make_reader, rate
from tests.library.exports import bring, goodreads, row
from tests.shops import make_small_shop

pytestmark = pytest.mark.django_db(transaction=True)

PHONE = {"width": 360, "height": 700}
# The dark theme changes colours and nothing else, and these are the rules that look at colour.
RULES = {"light": {}, "dark": {"runOnly": ["color-contrast", "link-in-text-block"]}}


def faults_of(page):
    faults = []
    if page.evaluate("document.documentElement.scrollWidth") > PHONE["width"]:
        faults.append((page.url, "wider than the phone"))
    page.evaluate(Axe().axe_script)
    for scheme, rules in RULES.items():
        page.emulate_media(color_scheme=scheme)
        violations = page.evaluate(
            "async options => (await axe.run(options)).violations",
            {"resultTypes": ["violations"], **rules},
        )
        faults += [(page.url, scheme, v["id"], v["nodes"][0]["html"]) for v in violations]
    return faults


def faults_at(page, *paths):
    faults = []
    for path in paths:
        page.goto(path)
        faults += faults_of(page)
    return faults


def test_the_shelves_and_the_library(open_page):
    Shop(notice="Open late on Friday.", buy_url="https://shop.example/{sku}").save()
    edition = {"sku": "A1", "format": "Paperback", "price": 9, "quantity": 3, "pages": 90}
    long_title = "Donaudampfschifffahrtselektrizitätenhauptbetriebswerk " * 3
    book, _ = (
        make_book(title, authors=["نجيب محفوظ"], series="Cairo", volume=n, editions=editions)
        for n, title, editions in [(1, long_title, [edition]), (2, "قصر الشوق", [])]
    )
    make_book("Emma", authors=["Jane Austen"], year=1815)
    shop, ann = make_small_shop(books_per_genre=4, readers_per_genre=3), make_reader("ann")
    rate(shop.fantasy_fans[0], book)
    rate(ann, shop.fantasy[0], 5)
    rate(ann, shop.romance[0], 1)
    bring(ann, goodreads(row("Эмма", "Jane Austen"), row(long_title[::-1], "Stanisław Lem")))
    page = open_page("/browse/?year_to=x&genre=romance", reader=ann, viewport=PHONE)
    page.get_by_role("searchbox").fill("dragon")
    expect(page.locator(".suggestions a")).to_have_count(4)
    faults = faults_of(page) + faults_at(
        page,
        *("/", book.get_absolute_url(), "/shelves/for-you/", "/genres/", "/genres/fantasy/"),
        *(f"/authors/{book.authors.get().pk}/", f"/series/{book.series_id}/", "/welcome/"),
        *("/welcome/books/", "/my/books/", "/my/books/want/", "/my/taste/"),
        *(f"/search/?q={'x' * 99}", "/import/?rows=waiting", "/import/review/"),
        *("/discover/", f"/discover/?q=a+short+quest&mood=dark&like={book.public_id}"),
        "/discover/?q=wizards",
    )
    page.context.clear_cookies()
    assert not faults + faults_at(page, "/")


def test_the_account_pages(open_page):
    ann = make_reader("ann" * 20)
    create_token(reader=ann, name="Phone" * 20)
    assert not faults_at(
        open_page("/robots.txt", reader=ann, viewport=PHONE),
        *("/account/", "/account/delete/", "/account/tokens/", "/accounts/email/"),
        *("/accounts/password/change/", "/accounts/logout/"),
    )


def test_the_empty_shop_and_the_ways_in(open_page, settings):
    page = open_page("/accounts/signup/", viewport=PHONE)
    for name, value in {"username": "?", "email": "a@b", "password1": "1"}.items():
        page.fill(f"[name={name}]", value)
    page.get_by_role("button", name="Create account").click()
    expect(page.get_by_text("too short")).to_be_visible()
    reset = "/accounts/password/reset/"
    faults = faults_of(page) + faults_at(
        page,
        *("/", "/accounts/login/", "/accounts/inactive/", reset, f"{reset}done/"),
        *(reset_link(make_reader("bob").user), f"{reset}key/1-spent/", f"{reset}key/done/"),
        *("/accounts/confirm-email/", "/accounts/confirm-email/spent/"),
    )
    settings.EMAIL_URL = "memorymail://"
    assert not faults + faults_at(page, reset)


def test_the_error_pages(open_page, rf):
    page = open_page("/robots.txt", viewport=PHONE, expected_errors=["404"])
    names = ["400", "403", "403_csrf", "429", "500", "503"]
    for name in names:
        html = render_to_string(f"{name}.html", request=rf.get("/"))
        page.route(
            f"**/{name}/",
            lambda route, _, html=html: route.fulfill(body=html, content_type="text/html"),
        )
    assert not faults_at(page, "/nothing/", *(f"/{name}/" for name in names))
