import sys
import traceback
from importlib import import_module
from io import BytesIO

import pytest
from django.core.exceptions import ImproperlyConfigured
from PIL import Image
from playwright.sync_api import expect

import bookstore
from tests.factories import make_book


@pytest.fixture
def settings_with(monkeypatch):
    """Reads the settings afresh, and leaves those of the tests alone."""

    def read(**variables):
        monkeypatch.setattr(bookstore, "settings", bookstore.settings)
        for name in [name for name in sys.modules if name.startswith("bookstore.settings")]:
            monkeypatch.delitem(sys.modules, name)
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        return import_module("bookstore.settings")

    return read


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "postgres://grundy:hunter/2@db.example/shop"),
        ("DATABASE_URL", "postgres://grundy:12?hunter@db.example/shop"),
        ("DATABASE_URL", "postgres://grundy:hunter2/shop"),
        ("DATABASE_URL", "postgres://grundy:hunter2@db.example"),
        ("DATABASE_URL", "mysql://grundy:hunter2@db.example/shop"),
        ("DATABASE_URL", "grundy:hunter2@db.example/shop"),
        ("DATABASE_URL", "sqlite:///shop.sqlite3"),
        ("REDIS_URL", "redis.example:6379"),
        ("REDIS_URL", "redis://:hunter#2@redis.example/0"),
        ("REDIS_URL", "redis://:hunter2@redis.example:port/0"),
        ("REDIS_URL", "redis://:hunter2@redis.example/shop"),
        ("REDIS_URL", "rediss://:hunter2@redis.example/0?ssl_cert_reqs=yes"),
        ("EMAIL_URL", "smpt://me:hunter2@mail.example"),
        ("EMAIL_URL", "smtp://me:hunter/2@mail.example"),
        ("GRUNDY_PUBLIC_URL", "books.example"),
        ("GRUNDY_PUBLIC_URL", "https://books.example/shop"),
        ("GRUNDY_API_ORIGINS", "https://one.example, two.example"),
        ("GRUNDY_S3_ENDPOINT", "s3.example"),
        ("GRUNDY_TRUSTED_PROXIES", "proxy"),
        ("GRUNDY_TIME_ZONE", "London"),
        ("GRUNDY_TIME_ZONE", "Europe"),
        ("GRUNDY_SIMILARITY", "pearson"),
        ("GRUNDY_LOG_LEVEL", "loud"),
        ("GRUNDY_DEBUG", "perhaps"),
        ("GRUNDY_WEB_THREADS", "0"),
        ("GRUNDY_API_LIMIT_KEY", "60k"),
        ("GRUNDY_TICK_SECONDS", "nan"),
        ("GRUNDY_DATA_DIR", __file__),
    ],
)
def test_a_wrong_setting_is_named_and_no_password_is_shown(settings_with, name, value):
    with pytest.raises(ImproperlyConfigured, match=f"^{name} must be") as refusal:
        settings_with(**{name: value})
    assert "hunter" not in "".join(traceback.format_exception(refusal.value))


def test_settings_are_read_as_people_write_them(settings_with):
    read = settings_with(
        DATABASE_URL="postgresql://grundy:a%2Fb@db.example/shop?sslmode=require",
        GRUNDY_PUBLIC_URL="HTTPS://Bücher.example:443/ ",
        GRUNDY_TRUSTED_PROXIES="192.0.2.1, 198.51.100.0/24",
        GRUNDY_SECRET_KEY="$tarts-like-a-variable",
        GRUNDY_LOG_LEVEL="info",
        GRUNDY_WEB_THREADS="",
    )
    database = read.DATABASES["default"]
    assert (database["PASSWORD"], database["OPTIONS"]["sslmode"]) == ("a/b", "require")
    assert read.CSRF_TRUSTED_ORIGINS == ["https://xn--bcher-kva.example"]
    assert read.TRUSTED_PROXIES == ["192.0.2.1/32", "198.51.100.0/24"]
    assert read.SECRET_KEY == "$tarts-like-a-variable"
    assert (read.LOGGING["root"]["level"], read.WEB_THREADS) == ("INFO", 4)


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_an_http_cover_is_shown_and_fetched_as_securely_as_the_shop_is(
    browser,
    client,
    db,
    settings,
    settings_with,
    scheme,
):
    shop = f"{scheme}://books.example"
    settings.CONTENT_POLICY = settings_with(GRUNDY_PUBLIC_URL=shop).CONTENT_POLICY
    answer = client.get(make_book(cover_url="http://covers.example/1.png").get_absolute_url())
    Image.new("RGB", (200, 300)).save(picture := BytesIO(), "PNG")
    fetched = set()

    def answer_in_the_browser(route):
        if route.request.url == f"{shop}/":
            route.fulfill(body=answer.content, headers=dict(answer.headers))
        elif "covers.example" in route.request.url:
            fetched.add(route.request.url)
            route.fulfill(body=picture.getvalue(), content_type="image/png")
        else:
            route.abort()

    with browser.new_context() as context:
        context.route("**/*", answer_in_the_browser)
        page = context.new_page()
        page.goto(f"{shop}/")
        cover = page.locator("img[src*='covers.example']").first
        cover.scroll_into_view_if_needed()
        expect(cover).to_have_js_property("naturalWidth", 200)
    assert fetched == {f"{scheme}://covers.example/1.png"}
