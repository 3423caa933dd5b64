import pytest

from bookstore.catalog.models import Book, Edition
from tests.api.clients import ids, ok, wrong_fields

DUNE = {
    "book_id": "dune",
    "title": "Dune (Dune, #1)",
    "authors": ["Frank Herbert"],
    "genres": ["Science Fiction"],
    "description": "<p>Sand<script>alert(1)</script></p>",
    "isbn": "0-441-17271-7",
    "price": 9.9,
    "year": None,
}


@pytest.fixture
def dune(back_end):
    assert ok(back_end.post("/books/", DUNE)) == {"book_id": "dune", "result": "added"}


def test_a_posted_book_is_read_as_an_import_would_and_can_be_found(dune, back_end, nobody):
    book = nobody.read("/books/9780441172719/")
    assert (book["title"], book["series"]["volume"], book["offer"]["price"]) == ("Dune", 1, "9.90")
    assert book["description"] == "<p>Sand</p>"
    assert ids(nobody.pages("/books/", q="herbert", genre="science-fiction")) == ["dune"]
    assert ok(back_end.post("/books/", DUNE))["result"] == "unchanged"


def test_a_patch_changes_only_what_it_gives(dune, back_end):
    before = back_end.read("/books/dune/")
    assert ok(back_end.patch("/books/dune/", {"year": 1965}))["result"] == "changed"
    assert back_end.read("/books/dune/") == before | {"year": 1965}
    assert back_end.patch("/books/dnue/", {"title": "Dune"}).status_code == 404


def test_a_patch_by_isbn_or_sku_changes_that_edition(dune, back_end):
    ok(back_end.post("/books/", {"book_id": "dune", "sku": "signed", "price": "90"}))
    ok(back_end.patch("/books/signed/", {"quantity": 1}))
    ok(back_end.patch("/books/0441172717/", {"quantity": 5}))
    assert list(Edition.objects.values_list("sku", "quantity")) == [(None, 5), ("signed", 1)]
    assert wrong_fields(back_end.patch("/books/dune/", {"quantity": 9})) == ["isbn"]


@pytest.mark.parametrize(
    "change",
    [
        {"series": None},
        {"genres": []},
        {"isbn": "123"},
        {"price": "-1"},
        {"price": "NaN"},
        {"volume": "nan"},
        {"cover_url": "javascript:alert(1)"},
    ],
)
def test_a_wrong_change_names_its_field(dune, back_end, change):
    assert wrong_fields(back_end.patch("/books/dune/", change)) == list(change)


def test_a_catalogue_key_hides_a_book_and_shows_it_again(dune, back_end):
    hidden = ok(back_end.patch("/books/dune/", {"hidden": True}))
    assert hidden == {"book_id": "dune", "result": "changed"}
    ok(back_end.post("/books/", DUNE | {"price": 5}))
    assert back_end.get("/books/dune/").status_code == 404
    ok(back_end.patch("/books/dune/", {"hidden": False}))
    assert back_end.read("/books/dune/")["offer"]["price"] == "5.00"


def test_a_bulk_upsert_reports_each_row_and_is_safe_to_repeat(dune, back_end):
    rows = [
        {"book_id": "dune", "year": 1965},
        {"title": "Emma", "year": "early"},
        {"title": "Emma", "authors": ["Jane Austen"]},
        {"sku": "no title"},
    ]
    report = ok(back_end.post("/bulk/books/", {"rows": rows}))
    assert report["book_ids"] == ["dune", None, Book.objects.get(title="Emma").public_id, None]
    assert [(error["row"], error["field"]) for error in report["errors"]] == [
        (1, "year"),
        (3, "title"),
    ]
    assert (report["added"], report["changed"], report["refused"]) == (1, 1, 2)
    again = ok(back_end.post("/bulk/books/", {"rows": rows}))
    assert again == report | {"added": 0, "changed": 0, "unchanged": 2}


def test_an_editions_own_page_is_its_buy_link_and_a_patched_audience_stands(dune, back_end, nobody):
    page = "https://shop.example/products/dune"
    change = {"product_url": page, "audience": "teen", "language": "English"}
    ok(back_end.patch("/books/9780441172719/", change))
    ok(back_end.post("/books/", DUNE | {"audience": "adult"}))
    book = nobody.read("/books/dune/")
    assert (book["offer"]["url"], book["editions"][0]["product_url"]) == (page, page)
    assert (book["audience"], book["language"]) == ("teen", "en")
    assert wrong_fields(back_end.patch("/books/dune/", {"product_url": "javascript:alert(1)"}))
