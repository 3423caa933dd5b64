import pytest

from bookstore.catalog.models import AuthorAlias, Book, BookIdentifier
from tests.api.clients import ids, ok, wrong_fields
from tests.factories import make_book, make_reader, rate

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def books():
    herbert = {"authors": ["Frank Herbert"], "genres": ["Science Fiction"], "series": "Dune"}
    edition = {"isbn": "9780441172719", "sku": "D-1", "pages": 600, "quantity": 3, "price": "9.9"}
    return [
        make_book("Dune Messiah", public_id="messiah", year=1969, volume=2, **herbert),
        make_book("Dune Notes", public_id="notes", editions=[{"quantity": 0}], **herbert),
        make_book("Dune", public_id="dune", year=1965, volume=1, editions=[edition], **herbert),
        make_book(
            "Emma", public_id="emma", authors=["Jane Austen"], genres=["Romance"], language="en-GB"
        ),
        make_book("Hidden", public_id="hidden", genres=["Romance"], hidden=True),
    ]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ({}, ["messiah", "notes", "dune", "emma"]),
        ({"sort": "title"}, ["dune", "messiah", "notes", "emma"]),
        ({"q": ""}, ["messiah", "notes", "dune", "emma"]),
        ({"q": "austin"}, ["emma"]),
        ({"q": "dune", "sort": "oldest"}, ["dune", "messiah", "notes"]),
        ({"genre": "science-fiction", "in_stock": "true"}, ["messiah", "dune"]),
        ({"genre": "Romance"}, ["emma"]),
        ({"year_from": 1966}, ["messiah"]),
        ({"pages_to": 700}, ["dune"]),
        ({"language": "en"}, ["emma"]),
        ({"isbn": "0-441-17271-7"}, ["dune"]),
        ({"isbn": "9780141439587"}, []),
        ({"sku": "D-1"}, ["dune"]),
        ({"book_id": "emma"}, ["emma"]),
    ],
)
def test_books_are_found_page_by_page(nobody, query, found):
    assert ids(nobody.pages("/books/", limit=1, **query)) == found
    assert nobody.read("/books/", **query)["count"] == len(found)


@pytest.mark.parametrize(
    "query",
    [
        {"genre": "romanse"},
        {"language": "xx"},
        {"sort": "best"},
        {"isbn": "9780441172710"},
        {"q": "dune", "sku": "D-1"},
        {"year_from": 2000, "year_to": 1990},
    ],
)
def test_a_wrong_filter_is_an_error(nobody, query):
    [field] = wrong_fields(nobody.get("/books/", **query))
    assert field.removesuffix("[0]") == list(query)[-1]


def test_a_misspelt_genre_gets_a_suggestion(nobody):
    assert "Did you mean 'romance'?" in ok(nobody.get("/books/", genre="romanse"), 400)["detail"]


def test_copying_the_catalogue_is_not_disturbed_by_changes(nobody, books):
    first = nobody.read("/books/", limit=2)
    rate(make_reader(), books[3])
    make_book(public_id="late")
    assert ids(nobody.pages(first["next"])) == ["dune", "emma", "late"]


def test_a_book_answers_to_a_former_id_and_keeps_its_stock_to_itself(nobody):
    BookIdentifier.objects.create(
        book=Book.objects.get(title="Dune"), scheme="book_id", value="old"
    )
    book = nobody.read("/books/old/")
    assert (book["id"], book["authors"][0]["name"]) == ("dune", "Frank Herbert")
    assert book["url"].startswith("http://testserver/books/")
    assert book["editions"] == [
        {"sku": "D-1", "isbn": "9780441172719", "price": "9.90", "pages": 600, "in_stock": True}
        | dict.fromkeys(["format", "publisher", "published_on", "product_url"])
    ]


def test_genres_count_their_visible_books(nobody):
    counts = {genre["slug"]: genre["book_count"] for genre in nobody.read("/genres/")["results"]}
    assert counts == {"romance": 1, "science-fiction": 3}


def test_authors_and_series_list_their_books_in_order(nobody):
    herbert, austen = nobody.pages("/authors/", limit=1)
    assert nobody.pages("/authors/", q="AUSTEN") == [austen]
    AuthorAlias.objects.create(author_id=herbert["id"], key="fherbert", former_id=10**9)
    [series] = nobody.pages("/series/")
    for address in (f"/authors/{herbert['id']}/", f"/authors/{10**9}/", f"/series/{series['id']}/"):
        assert ids(nobody.pages(address, limit=1)) == ["dune", "messiah", "notes"]
