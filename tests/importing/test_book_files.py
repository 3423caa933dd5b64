import csv
from datetime import date

import pytest
from django.core.management import CommandError, call_command

from bookstore.catalog.models import Book, Edition
from bookstore.core.models import Revision
from tests.factories import make_book
from tests.importing.samples import catalogue, isbn


def stock():
    return dict(Edition.objects.values_list("sku", "quantity"))


def test_bad_rows_are_listed_with_line_and_cause_and_the_rest_is_imported(run, tmp_path):
    rows = ['A,"two\nlines",1,', "=B,,dear,", ",,3,", "C,x,y,z,too many", "D,,4,9780439023482"]
    content = "\n".join(["title,description,price,isbn", *rows])
    output = run("import_books", content, "--refused", tmp_path / "refused.csv")
    assert "Refused 2 rows" in output
    assert list(Edition.objects.values_list("book__title", "isbn")) == [
        ("A", None),
        ("D", None),
    ]
    with (tmp_path / "refused.csv").open(encoding="utf-8-sig") as file:
        listed = list(csv.DictReader(file))
    causes = {"4": "not a number", "5": "needs a title", "6": "5 cells", "7": "check digit"}
    assert [row["line"] for row in listed] == list(causes)
    assert all(causes[row["line"]] in row["cause"] for row in listed)
    assert listed[0]["title"] == "'=B"


def test_a_dry_run_reports_and_changes_nothing(run):
    assert "Books: 1 added" in run("import_books", "title\nEmma", "--dry-run")
    assert not Book.objects.exists()


def test_a_library_record_is_read(run):
    header = "Title,Subtitle,Author,Pub Date,Pages,Series,Vol,Language,ISBNs,Copies"
    row = 'Odes,A Selection,"Keats, John, 1795-1821",1999,xii,Poets,Book IV,English,'
    row += f"{isbn(1)};{isbn(2)},2"
    assert "page count “xii”" in run("import_books", f"{header}\n{row}")
    run("import_books", f"{header}\n{row.replace('xii', '120 pages')}")
    book = Book.objects.get()
    assert (book.title, book.byline, book.language) == ("Odes: A Selection", "John Keats", "en")
    assert (book.year, book.pages, book.volume, book.arrived_on) == (1999, 120, 4, None)
    assert list(book.editions.values_list("isbn", "quantity")) == [(isbn(1), 2), (isbn(2), 0)]


def test_editions_take_the_best_spelling_of_title_and_author(run):
    rows = [
        "MARTIAN CHRONICLES,Bradbury",
        "The Martian Chronicles,RAY BRADBURY",
        "Kaleidoscope,Ray Bradbury",
    ]
    run("import_books", "\n".join(["title,author", *rows]))
    assert set(Book.objects.values_list("title", "byline")) == {
        ("The Martian Chronicles", "Ray Bradbury"),
        ("Kaleidoscope", "Ray Bradbury"),
    }


def test_a_quantity_sets_availability(run):
    run("import_books", "sku,title,qty\nA,A,3\nB,B,0\nC,C,-1\nD,D,\nE,E,sold out")
    assert {book.title for book in Book.objects.filter(in_stock=True)} == {"A", "D"}


def test_the_whole_stock_marks_what_it_leaves_out(run):
    make_book("Two editions", editions=[{"sku": "A", "quantity": 1}, {"sku": "B"}])
    make_book("Gone", editions=[{"sku": "C", "quantity": 4}])
    make_book("Mistyped", editions=[{"sku": "D", "quantity": 2}])
    make_book("No edition")
    content = "sku,qty\nA,5\nD,two"
    assert "out of stock: 3 editions" in run("import_books", content, "--whole-stock")
    assert stock() == {"A": 5, "B": 0, "C": 0, "D": 2, None: 0}
    assert {book.title for book in Book.objects.filter(in_stock=False)} == {"Gone", "No edition"}
    revisions = Revision.current()
    assert "out of stock: 0 editions" in run("import_books", content, "--whole-stock")
    assert Revision.current() == revisions

    run("import_books", "sku\nA\nC", "--whole-stock")
    assert stock() == {"A": 5, "B": 0, "C": None, "D": 0, None: 0}


def test_a_mostly_refused_file_cannot_empty_the_shelves(run):
    make_book(editions=[{"sku": "A", "quantity": 1}, {"sku": "B", "quantity": 1}])
    with pytest.raises(CommandError, match="Most rows were refused"):
        run("import_books", "sku,qty\nA,1\nb,1\nc,1", "--whole-stock")
    assert stock() == {"A": 1, "B": 1}


@pytest.fixture
def awkward_catalogue(db):
    edition = {"isbn": isbn(1), "sku": "00123", "price": "1.50", "quantity": 0, "pages": 1200}
    make_book(
        "=HYPERLINK(1)",
        public_id="007",
        authors=["Crosby, Stills", "@home"],
        genres=["Mind; Body", "CRIME"],
        keywords=["love, actually"],
        description="<p>-1 &amp; “more”</p>\n<p>Again</p>",
        tags=["-", "to-read"],
        series="+Plus",
        volume=1.125,
        last_volume=3,
        year=-720,
        hidden=True,
        editions=[edition, {"format": "Ebook", "published_on": date(2020, 2, 1)}],
    )
    make_book(
        "11/22/63",
        authors=["Ann Lee and Bob Ray"],
        language="ja",
        editions=[{"price": 1}, {"price": 2}],
    )
    make_book("N/A", genres=["Total"])
    make_book("'48", authors=["Ann Lee"])
    make_book("'48", authors=["Ann Lee"], cover_url="https://covers.example/48.jpg")


@pytest.mark.usefixtures("awkward_catalogue")
def test_an_export_imports_back_unchanged_here_and_into_an_empty_shop(run, tmp_path):
    call_command("export_books", tmp_path / "books.csv")
    exported, before, revisions = (
        (tmp_path / "books.csv").read_bytes(),
        catalogue(),
        Revision.current(),
    )
    assert "Refused" not in run("import_books", exported)
    assert Revision.current() == revisions
    ids = set(Book.objects.values_list("public_id"))
    Book.objects.all().delete()
    run("import_books", exported)
    assert (catalogue(), set(Book.objects.values_list("public_id"))) == (before, ids)


@pytest.mark.usefixtures("awkward_catalogue")
def test_exported_text_stays_text_in_a_spreadsheet(tmp_path):
    call_command("export_books", tmp_path / "books.csv")
    with (tmp_path / "books.csv").open(encoding="utf-8-sig") as file:
        row = next(csv.DictReader(file))
    assert (row["title"], row["series"], row["year"]) == ("'=HYPERLINK(1)", "'+Plus", "-720")
    assert (row["book_id"], row["sku"], row["isbn"][:4]) == ('="007"', '="00123"', "979-")
