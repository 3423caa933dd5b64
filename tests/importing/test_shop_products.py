"""Shopify's, WooCommerce's, Square's and Calibre's lists."""

from decimal import Decimal

import pytest

from bookstore.catalog.models import Book, Edition
from bookstore.core.models import Shop
from tests.importing.catalogues import NEWER_SHOPIFY, SHOPIFY, SQUARE, WOOCOMMERCE, table
from tests.importing.samples import catalogue, isbn


def variant(handle, value, **more):
    return {"Handle": handle, "Option1 Name": "", "Option1 Value": value, "Price": 5} | more


@pytest.mark.parametrize(
    ("content", "name", "page"),
    [
        (SHOPIFY, "Shopify products", "https://gull.example/products/salt-wind"),
        (NEWER_SHOPIFY, "Shopify products", "https://gull.example/products/salt-wind"),
        (WOOCOMMERCE, "WooCommerce products", "https://gull.example/?post_type=product&p=7"),
        (SQUARE, "Square items", ""),
    ],
    ids=["shopify", "newer shopify", "woocommerce", "square"],
)
def test_each_shops_list_gives_the_same_books(run, content, name, page):
    Shop(website="https://gull.example/").save()
    output = run("import_books", content)
    assert f"Format: {name}." in output
    assert "(not a book): Gull Mug" in output
    assert "Refused" not in output
    assert list(Book.objects.order_by("pk").values_list("title", "byline", "hidden", "year")) == [
        ("Salt Wind", "Ann Lee", False, None),
        ("Dry Land", "", True, None),
    ]
    assert list(Edition.objects.values_list("isbn", "sku", "format", "price", "quantity")) == [
        (isbn(1), "SW-H", "Hardback", 18, 2),
        (isbn(2), "SW-P", "Paperback", Decimal("8.99"), 0),
        (isbn(3), "DL", "", 7, None),
    ]
    book = Book.objects.get(hidden=False)
    assert [genre.name for genre in book.genres.all()] == ["Fantasy"]
    assert "A sea tale." in book.description
    assert book.cover_url == (page and "https://covers.example/1.jpg")
    assert {edition.product_url for edition in book.editions.all()} == {page}
    before = catalogue()
    assert "Editions: 0 added, 0 changed, 3 unchanged" in run("import_books", content)
    assert catalogue() == before


def test_the_report_asks_for_the_address_that_buy_links_need(run):
    assert "give your online shop's address" in run("import_books", SHOPIFY)
    assert not Edition.objects.exclude(product_url="")


def test_variants_with_no_author_are_one_book_even_when_a_new_one_comes_first(run):
    old = variant("salt", "Hardback", Title="Salt", Barcode=isbn(1))
    run("import_books", table(old))
    run("import_books", table(variant("salt", "Paperback", Title="Salt", Barcode=isbn(2)), old))
    assert (Book.objects.count(), Edition.objects.count()) == (1, 2)


def test_variants_that_are_volumes_are_books_of_a_series(run):
    first = variant("tides", "Vol. 1", Title="Tides", Barcode=isbn(1)) | {"Option1 Name": "Volume"}
    run("import_books", table(first, variant("tides", "Vol. 2", Barcode=isbn(2))))
    assert sorted(Book.objects.values_list("series__name", "volume")) == [
        ("Tides", 1),
        ("Tides", 2),
    ]


def test_a_formats_column_can_be_given_another_meaning(run):
    content = table(variant("salt", "Default Title", Title="Salt", Vendor="Ann Lee", Type=""))
    assert "If your vendors are the authors" in run("import_books", content)
    assert not Book.objects.exists()
    run("import_books", content, "--column", "Vendor=authors")
    assert list(Book.objects.values_list("byline", "editions__publisher")) == [("Ann Lee", "")]


def test_a_metafield_is_known_by_its_key_in_any_language(run):
    metafields = {
        "Escrito por (product.metafields.custom.author)": "Ann Lee",
        "Páginas (product.metafields.books.book_pages)": "212",
        "Género (product.metafields.shopify.genre)": "science-fiction; horror",
        "Público (product.metafields.shopify.target-audience)": "young-adults",
        "Price (product.metafields.custom.price)": "99",
    }
    row = variant("sal", "Default Title", Title="Sal", Barcode=f"0{isbn(1)}")
    run("import_books", table(metafields | row))
    columns = [
        "byline",
        "pages",
        "main_genre__name",
        "audience",
        "editions__isbn",
        "editions__price",
    ]
    assert Book.objects.values_list(*columns).get() == (
        "Ann Lee",
        212,
        "Science Fiction",
        "teen",
        isbn(1),
        5,
    )


def test_a_book_that_is_back_in_stock_uncounted_is_available_again(run):
    run("import_books", WOOCOMMERCE)
    run("import_books", WOOCOMMERCE.replace(",0,,8.99", ",1,,8.99"))
    assert Edition.objects.get(sku="SW-P").in_stock


def test_a_book_is_shown_if_any_of_its_products_is(run):
    rows = [
        variant(f"salt-{n}", "Default Title", Title="Salt", Author="Ann Lee", Barcode=isbn(n))
        | {"Status": status}
        for n, status in enumerate(["archived", "active"])
    ]
    run("import_books", table(*rows))
    assert not Book.objects.get().hidden


def test_a_calibre_catalogue_is_read_as_it_is_saved(run):
    salt = {
        "title": "Salt Wind",
        "authors": "Ann Lee & Homer",
        "cover": "C:/Calibre Library/Salt Wind/cover.jpg",
        "pubdate": "2019-01-01T00:00:00+01:00",
        "comments": "A **sea** tale.",
        "identifiers": f"goodreads:12,isbn:{isbn(1)}",
        "series": "Tides",
        "series_index": "2.0",
        "tags": "Fantasy, gulls",
    }
    dry = {"title": "Dry Land", "pubdate": "0101-01-01T00:00:00+00:00", "series_index": "1.0"}
    output = run("import_books", table(salt, dry))
    assert "Format: Calibre catalogue." in output
    assert "Imported 1 row without the cover" in output
    assert "Line" not in output
    columns = ["byline", "year", "volume", "description", "main_genre__name", "editions__isbn"]
    assert list(Book.objects.order_by("pk").values_list(*columns)) == [
        ("Ann Lee, Homer", 2019, 2, "A sea tale.", "Fantasy", isbn(1)),
        ("", None, None, "", None, None),
    ]


def test_the_comments_in_a_shops_own_list_are_not_published(run):
    run("import_books", "Title,Authors,PubDate,Price,Comments\nSalt,Ann Lee,2019,5,Damp; hide it")
    assert Book.objects.get().description == ""


def test_a_shopify_file_with_no_options_or_types_is_all_books(run):
    rows = "salt,Salt,8.50,https://gull.example/1.png\nsalt,,,https://gull.example/2.png"
    output = run("import_books", f"Handle,Title,Variant Price,Image Src\n{rows}")
    assert "every product was taken for a book" in output
    assert "Refused" not in output
    assert Book.objects.get().cover_url == "https://gull.example/1.png"
