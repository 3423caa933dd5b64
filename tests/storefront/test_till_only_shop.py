"""A shop with ISBNs, titles, authors and dated receipts, and no stars, genres or customers."""

from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from bookstore.catalog.models import Book
from bookstore.readers.models import Reader
from tests.library.exports import table
from tests.shops import build_model
from tests.storefront.pages import books_on, press

STEADY, COMPANION, SUDDEN = 7, 20, 33


def isbn(number):
    stem = f"9780000000{number:02}"
    return f"{stem}{-sum(int(d) * (3 if n % 2 else 1) for n, d in enumerate(stem)) % 10}"


@pytest.fixture
def books(db, tmp_path):
    """Two sell together all year, one has sold only this week, and the rest sell now and then."""
    baskets = [
        *((days, [STEADY, COMPANION] if days % 2 else [STEADY]) for days in range(5, 365, 7)),
        *((days % 4, [SUDDEN]) for days in range(14)),
        *((3 * n, [n % 40, (7 * n + n // 40 + 3) % 40]) for n in range(120)),
    ]
    today = timezone.localdate()
    files = {
        "books": [
            {"ISBN": isbn(n), "Title": f"Title {n}", "Author": f"Writer {n}"} for n in range(40)
        ],
        "ratings": [
            {"Receipt": receipt, "Date": today - timedelta(days=days), "ISBN": isbn(number)}
            for receipt, (days, numbers) in enumerate(baskets, start=1)
            for number in numbers
        ],
    }
    for kind, rows in files.items():
        (tmp_path / kind).write_bytes(table(rows[0], rows))
        call_command(f"import_{kind}", tmp_path / kind)
    build_model()
    return [Book.objects.get(editions__isbn=isbn(n)) for n in range(40)]


def test_receipts_fill_the_public_shelves(client, books):
    assert not Reader.objects.exists()
    assert books_on(client.get("/shelves/popular/"))[:2] == [books[STEADY].pk, books[COMPANION].pk]
    assert books_on(client.get("/shelves/trending/"))[0] == books[SUDDEN].pk
    home = client.get("/")
    assert [row.title for row in home.context["rows"]] == ["Popular", "Trending now"]
    assert "genre" not in home.text
    page = client.get(books[STEADY].get_absolute_url())
    assert page.context["rows"][0].title == "Bought together"
    assert books_on(page)[0] == books[COMPANION].pk
    assert "histogram" not in page.text


def test_its_first_reader_gets_shelves_from_the_receipts(client, books, ann):
    assert client.get("/welcome/").url == "/welcome/books/"
    assert len(books_on(client.get("/welcome/books/"))) == 14
    press(client, f"{books[COMPANION].pk}:stars:5")
    home = client.get("/")
    assert home.context["spotlight"].book.id == books[STEADY].pk
    assert "predicted" not in home.text
    assert "Writer 20" in client.get("/my/taste/").text
