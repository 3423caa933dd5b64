from decimal import Decimal

import pytest

from bookstore.catalog.importing.records import BookRecord as R
from bookstore.catalog.importing.upsert import upsert_books
from bookstore.catalog.lookup import find_book
from bookstore.catalog.models import Author, AuthorAlias, Book, Edition, Genre, Series
from bookstore.core.models import Revision
from tests.factories import make_book
from tests.importing.samples import isbn

pytestmark = pytest.mark.django_db
AUSTEN = ["Jane Austen"]


def upsert(*records):
    """Also checks that doing it again changes nothing."""
    outcomes = upsert_books(records=records)
    revisions = Revision.current()
    assert {outcome.result for outcome in upsert_books(records=records)} <= {"unchanged", "refused"}
    assert Revision.current() == revisions
    return outcomes


def test_a_record_becomes_a_book_with_all_its_parts():
    [outcome] = upsert(
        R(
            book_id="7",
            title="Mort (Discworld, #4)",
            authors=["Terry Pratchett"],
            genres=["FIC009020", "Humour"],
            keywords=["death"],
            description="<b>Apprentice</b><script>x</script>",
            language="en-GB",
            isbn=isbn(1),
            price=Decimal("8.99"),
            quantity=0,
        )
    )
    book = Book.objects.get()
    assert outcome[:3] == ("added", book.pk, "7")
    assert (book.title, book.series.name, book.volume) == ("Mort", "Discworld", 4)
    assert (book.byline, book.main_genre.name, book.language) == (
        "Terry Pratchett",
        "Fantasy",
        "en",
    )
    assert (book.description, book.keywords, book.in_stock) == (
        "<b>Apprentice</b>",
        ["death"],
        False,
    )
    assert book.editions.get().price == Decimal("8.99")


def test_blanks_erase_nothing():
    edition = {"isbn": isbn(1), "price": 5, "format": "Paperback"}
    book = make_book("Emma", authors=AUSTEN, genres=["Classics"], year=1815, editions=[edition])
    assert upsert(R(isbn=isbn(1), quantity=3, hidden=True))[0].result == "changed"
    book.refresh_from_db()
    assert (book.title, book.byline, book.year, book.hidden) == ("Emma", "Jane Austen", 1815, True)
    assert book.editions.values_list("price", "format", "quantity").get() == (5, "Paperback", 3)


def test_rows_with_one_title_and_author_are_editions():
    upsert(
        R(title="Emma (Penguin Classics)", authors=AUSTEN, isbn=isbn(1), year=2003),
        R(title="Emma", authors=["J. Austen"], isbn=isbn(2), year=1994),
        R(title="Emma", authors=["Kaoru Mori"], isbn=isbn(3)),
        R(title="Emma", isbn=isbn(4)),
    )
    book = Book.objects.get(byline="Jane Austen")
    assert (book.title, book.year, book.editions.count()) == ("Emma", 1994, 2)
    assert Book.objects.count() == 3


def test_a_reprint_does_not_rewrite_the_book():
    authors = ["Terry Pratchett", "Neil Gaiman"]
    book = make_book("Good Omens", authors=authors, year=1990, editions=[{"isbn": isbn(1)}])
    upsert(R(title="GOOD OMENS", authors=["Neil Gaiman"], year=2019, isbn=isbn(2)))
    book.refresh_from_db()
    assert (book.title, book.byline, book.year) == ("Good Omens", ", ".join(authors), 1990)
    assert book.editions.count() == 2


def test_ids_keep_namesakes_apart_and_a_book_without_one_takes_one():
    old = make_book("Emma", authors=AUSTEN)
    upsert(*(R(book_id=n, title="Emma", authors=AUSTEN) for n in "12"))
    assert find_book("1") == find_book(old.public_id) == old.pk != find_book("2")


@pytest.mark.parametrize(
    ("record", "field", "cause"),
    [
        (R(book_id="1", title="Dune", authors=["Frank Herbert"]), "book_id", "another title"),
        (R(book_id="2", isbn=isbn(1)), "isbn", "belongs to “Emma”"),
        (R(book_id="1", title="Renamed", price=Decimal(3)), "isbn", "several editions"),
        (R(book_id="3", title="Dune", isbn=isbn(1)), "isbn", "another title"),
        (R(isbn=isbn(9)), "title", "needs a title"),
        (R(title="T", isbn="9780439023482"), "isbn", "check digit"),
        (R(title="T", price=Decimal(-1)), "price", "from 0"),
        (R(title="T", volume=float("nan")), "volume", "from 0"),
        (R(title="T" * 501), "title", "over 500"),
        (R(title="T\x00"), "title", "NUL"),
        (R(title="T", cover_url="javascript:x"), "cover_url", "https"),
    ],
)
def test_a_refused_record_names_its_field_and_spoils_no_other(record, field, cause):
    editions = [{"isbn": isbn(1)}, {"isbn": isbn(2)}]
    make_book("Emma", public_id="1", authors=AUSTEN, editions=editions)
    make_book("Persuasion", public_id="2")
    refused, added = upsert(record, R(title="Sanditon"))
    assert (refused.result, refused.field, added.result) == ("refused", field, "added")
    assert cause in refused.error
    assert {book.title for book in Book.objects.all()} == {"Emma", "Persuasion", "Sanditon"}


def test_new_and_second_hand_copies_of_one_isbn_both_keep_their_sku():
    upsert(*(R(title="Emma", isbn=isbn(1), sku=sku, quantity=1) for sku in ("NEW", "USED")))
    assert list(Edition.objects.values_list("isbn", "sku")) == [(isbn(1), "NEW"), (None, "USED")]
    assert Book.objects.count() == 1


def test_series_with_one_name_stay_apart_when_their_volumes_clash():
    upsert(
        R(title="A (Legacy, #1)", authors=["Ann One"]),
        R(title="B (Legacy, #1)", authors=["Bob Two"]),
        R(title="C (Legacy, #2)", authors=["Bob Two"]),
        R(title="D (Relay, #1)", authors=["Ann One"]),
        R(title="E (Relay, #2)", authors=["Bob Two"]),
    )
    runs = ["".join(sorted(b.title for b in series.books.all())) for series in Series.objects.all()]
    assert sorted(runs) == ["A", "BC", "DE"]


def test_merged_and_renamed_names_are_not_made_again():
    make_book("Huckleberry Finn", authors=["Mark Twain"], genres=["Comedy"])
    AuthorAlias.objects.create(author=Author.objects.get(), key="samuelclemens", former_id=99)
    genre = Genre.objects.get()
    genre.name = "Humour"
    genre.save()
    upsert(R(title="Tom Sawyer", authors=["Samuel Clemens"], genres=["comedy", "HUMOUR"]))
    assert (Author.objects.get().books.count(), Genre.objects.get().books.count()) == (2, 2)


def test_a_row_may_come_before_the_one_that_gives_its_book_a_title():
    upsert(R(book_id="1", isbn=isbn(2)), R(book_id="1", title="Emma", isbn=isbn(1)))
    assert Book.objects.get().editions.count() == 2


def test_a_bare_title_waits_for_the_rows_that_say_more():
    make_book("Emma", authors=AUSTEN)
    upsert(R(title="Emma", price=Decimal(2)), R(title="Emma", isbn=isbn(1)))
    assert not Edition.objects.filter(book__byline="Jane Austen").exists()


def test_a_row_may_come_before_the_one_that_ties_its_code_to_a_book():
    upsert(R(sku="A", year=1815), R(title="Emma", isbn=isbn(1)), R(sku="A", isbn=isbn(1)))
    assert Book.objects.get().year == 1815
