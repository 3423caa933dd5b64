"""Stock lists and catalogues as tills, distributors and libraries write them."""

from datetime import date

import pytest
from django.core.management import CommandError

from bookstore.catalog.models import Book, Edition
from bookstore.core.tables.text_files import encoding_of, is_regional
from tests.factories import make_book
from tests.importing.samples import isbn

TITLE, BLURB = "The Hobbit: There and Back Again", "A burglar is hired."


@pytest.fixture
def hobbit(db):
    editions = [{"isbn": isbn(1), "quantity": 9}]
    return make_book(
        TITLE, public_id="1", authors=["John Tolkien"], description=BLURB, editions=editions
    )


@pytest.mark.parametrize(
    ("headings", "cells"),
    [
        ("Description", "Hobbit 75th Anniv"),
        ("Title", "Hobbit 75th Anniv"),
        ("Title;Author", "Hobbit, The;TOLKIEN J R R"),
        ("Title;Author", "The Hobbit PB;TOLKIEN JOHN"),
        ("Title;Author", "The Hobbit: There and Ba;Tolkien J"),
        ("Author", "Unknown"),
    ],
)
def test_a_stock_list_sets_the_stock_and_spoils_nothing(run, hobbit, headings, cells):
    run("import_books", f"Barcode;Qty;{headings}\n{isbn(1)};2;{cells}")
    stored = Book.objects.values_list("title", "byline", "description", "editions__quantity")
    assert stored.get() == (TITLE, "John Tolkien", BLURB, 2)


def test_a_tills_description_names_a_new_book_but_a_blurb_is_a_blurb(run):
    run("import_books", f"isbn,description,qty\n{isbn(1)},Emma,1")
    run("import_books", f"isbn,description,qty\n{isbn(1)},A matchmaker errs.,1")
    assert Book.objects.values_list("title", "description").get() == ("Emma", "A matchmaker errs.")


def test_a_suppliers_row_number_does_not_rename_the_book_with_that_id(run, hobbit):
    with pytest.raises(CommandError, match="The id 1 belongs to “The Hobbit"):
        run("import_books", f"ID,Title,ISBN\n1,The Road,{isbn(2)}")
    run("import_books", f"ID,Title,ISBN\n1,The Hobbit,{isbn(2)}")
    assert (Book.objects.get().title, Edition.objects.count()) == ("The Hobbit", 2)


def test_a_distributors_availability_and_months_are_read(run):
    rows = ["A,50+,Mar-24", "B,>100,200606", "C,Reprinting,Nov-87", "D,Low stock,", "E,1,240305"]
    output = run("import_books", "\n".join(["Title,Availability,Pub Date", *rows]))
    assert "“240305” is not a date" in output
    assert list(Edition.objects.order_by("pk").values_list("quantity", "published_on")) == [
        (50, date(2024, 3, 1)),
        (100, date(2006, 6, 1)),
        (0, date(1987, 11, 1)),
        (1, None),
        (1, None),
    ]


def test_a_librarys_punctuation_and_barcodes_are_left_out(run):
    rows = [
        f"30001005|Dune /|Herbert, Frank, 1920-1986, author.|{isbn(1)} (pbk.) : $8.00",
        "30001005|Ulysses / James Joyce.|Joyce, James.|",
    ]
    run("import_books", "\n".join(["Barcode|Title|Author|ISBN", *rows]))
    assert set(Book.objects.values_list("title", "byline", "editions__isbn")) == {
        ("Dune", "Frank Herbert", isbn(1)),
        ("Ulysses", "James Joyce", None),
    }


@pytest.mark.parametrize(
    ("encoding", "title", "author"),
    [
        ("cp1250", "Ostatnie życzenie", "Stanisław Lem"),
        ("cp1251", "Война и мир", "Лев Толстой"),
        ("cp1253", "Η φόνισσα", "Αλέξανδρος Παπαδιαμάντης"),
        ("cp1254", "Benim Adım Kırmızı", "Yaşar Kemal"),
        ("cp1255", "סיפור על אהבה וחושך", "עמוס עוז"),
        ("cp1256", "موسم الهجرة إلى الشمال", "الطيب صالح"),
        ("cp932", "ノルウェイの森", "村上春樹"),
        ("cp949", "엄마를 부탁해", "신경숙"),
        ("mac_roman", "Cien años de soledad", "Gabriel García Márquez"),
    ],
)
def test_excels_encodings_are_read_and_named(run, encoding, title, author):
    output = run("import_books", f"Title;Author\n{title};{author}\n".encode(encoding))
    assert Book.objects.values_list("title", "byline").get() == (title, author)
    assert "The text was read as" in output


def test_a_plain_ascii_file_brings_no_doubt_about_its_encoding():
    rows = "".join(f"{n},{n * 7},{n % 5 + 1}\n" for n in range(1, 200))
    assert not is_regional(encoding_of(f"user_id,book_id,rating\n{rows}".encode()))


def test_stray_bytes_spoil_no_other_cell_of_a_utf8_file(run):
    titles = {"El túnel", "Åsa’s “Høst”", "Acemoğlu", "Грибоедов", "Pandora 1巻"}
    run("import_books", "\n".join(["title\tnotes", *sorted(titles)]).encode() + b"\tK\xe5lid\xe5sa")
    assert {book.title for book in Book.objects.all()} == titles


def test_a_column_with_a_fields_own_name_outranks_its_other_names(run):
    run("import_books", "Name,Code,RRP,Title,SKU,Price\nAcme Ltd,X,9,Emma,A1,7")
    assert Edition.objects.values_list("book__title", "sku", "price").get() == ("Emma", "A1", 7)
    run("import_ratings", "user,sku,Score,Day,Rating,Date\nu,A1,1,Monday,4,2024-03-25")
    rating = Book.objects.get().ratings.get()
    assert (rating.stars, rating.rated_at.date()) == (4, date(2024, 3, 25))
