import pytest

from bookstore.catalog.descriptions import plain_text, safe_html
from bookstore.catalog.isbn import BadIsbn, split_isbns, to_isbn13
from bookstore.catalog.lookup import BookRef, find_book, find_books
from tests.factories import make_book


@pytest.mark.parametrize(
    "text",
    [
        "9780439023481",
        "978-0-439-02348-1",
        "978 0 439 02348 1",
        "978–0–439–02348–1",
        '="0439023483"',
        "439023483",
        "439023483.0",
        "ISBN-13: 9780439023481",
        "0439023483 (hbk.)",
        "9.780439023481E+12",
    ],
)
def test_an_isbn_is_read_however_it_is_written(text):
    assert to_isbn13(text) == "9780439023481"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("9.78043902348e+12", "rounded"),
        ("9,78044E+12", "rounded"),
        ("9780440000000", "rounded"),
        ("9780439023482", "check digit"),
        ("0439023484", "check digit"),
        ("5012345678900", "not an ISBN"),
        ("0000000000", "not an ISBN"),
        ("", "not an ISBN"),
    ],
)
def test_a_bad_isbn_has_a_named_cause(text, cause):
    with pytest.raises(BadIsbn, match=cause):
        to_isbn13(text)


def test_a_cell_may_hold_several_isbns():
    assert split_isbns("[0439023483, 080442957x]") == ["0439023483", "080442957x"]
    assert split_isbns("0439023483 9780439023481") == ["0439023483", "9780439023481"]
    assert split_isbns("978 0 439 02348 1") == ["978 0 439 02348 1"]
    assert split_isbns("9,78044E+12") == ["9,78044E+12"]


def test_a_description_keeps_its_emphasis_and_nothing_that_runs():
    cleaned = safe_html('<p onclick="x()">A <b>bold</b> <a href="/">tale</a><script>x()</script>')
    assert cleaned == "<p>A <b>bold</b> tale</p>"
    assert safe_html("Tom & Jerry\n1 < 2") == "Tom &amp; Jerry<br>1 &lt; 2"
    assert safe_html("Tom &amp; Jerry<br>1 &lt; 2") == "Tom &amp; Jerry<br>1 &lt; 2"
    assert plain_text("<p>Tom &amp; <i>Jerry</i></p><p>Again</p>") == "Tom & Jerry Again"


@pytest.mark.django_db
def test_a_book_is_found_by_id_isbn_or_sku():
    book = make_book(public_id="7", editions=[{"isbn": "9780439023481", "sku": "A1"}])
    assert [find_book(name) for name in ("7", "0-439-02348-3", "A1")] == [book.pk] * 3
    assert find_book("8\x00") is None
    assert find_books([BookRef(isbn="7"), BookRef(sku="A1")]) == {BookRef(sku="A1"): book.pk}
