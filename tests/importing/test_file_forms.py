"""A file as people save it gives the same shop as a clean one, or a message that says why not."""

import io
import zipfile
from datetime import date, datetime
from decimal import Decimal

import pytest
from django.core.management import CommandError
from hypothesis import given, settings
from hypothesis import strategies as st

from bookstore.catalog.models import Book, Edition
from bookstore.core.errors import Refusal
from bookstore.core.tables import limits
from bookstore.core.tables.cells import escape, unescape
from bookstore.core.tables.columns import Field
from bookstore.core.tables.table import open_table
from tests.importing.samples import workbook

HEADER = "isbn,title,authors,genres,price,received_on\n"
ROW = "9780141441146,Jane Eyre,Charlotte Brontë,Classics; Romance,1234.50,2024-03-25\n"
CLEAN = HEADER + ROW
CELLS = [9780141441146, "Jane Eyre", "Charlotte Brontë", "Classics; Romance", 1234.5]
SHEET = [HEADER.strip().split(","), [*CELLS, datetime.fromisoformat("2024-03-25")]]
FORMS = {
    "clean": CLEAN,
    "semicolons and decimal commas": HEADER.replace(",", ";")
    + '9780141441146;Jane Eyre;Charlotte Brontë;"Classics; Romance";1.234,50;25.03.2024',
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "Excel's separator line": "sep=,\n" + CLEAN,
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Windows encoding": CLEAN.encode("cp1252"),
    "Excel's Unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "UTF-8 with stray bytes": CLEAN.replace("\n", ",notes\n").encode()[:-1] + b" K\xe5alid\xe5asa",
    "decomposed accents": CLEAN.replace("ë", "e\u0308"),
    "other headings": "ISBN13,Book-Title,Author(s),SECTION,Price (£),Date Received\n" + ROW,
    "title rows": "Stock list, March\nPrinted by Ann\n\n" + CLEAN,
    "empty rows and columns": f"\n,{HEADER.strip()},\n,,,,,,,\n\n,{ROW.strip()},\n\n",
    "header repeated, and a total": CLEAN + HEADER + ",Total,,,1234.50,\n",
    "padding": CLEAN.replace(",", " ,\xa0"),
    "currency sign": CLEAN.replace("1234.50", '"£1,234.50"'),
    "currency after": CLEAN.replace("1234.50", '"1 234,50 EUR"'),
    "exponent": CLEAN.replace("1234.50", "1.2345E+03"),
    "full-width digits": CLEAN.replace("1234.50", "１２３４．５"),
    "day first": CLEAN.replace("2024-03-25", "25/03/24"),
    "month first": CLEAN.replace("2024-03-25", "3/25/2024 2:15 PM"),
    "month named": CLEAN.replace("2024-03-25", "25th March 2024"),
    "date as a spreadsheet's number": CLEAN.replace("2024-03-25", "45376"),
    "surname first": CLEAN.replace("Charlotte Brontë", '"Brontë, Charlotte"'),
    "genres between commas": CLEAN.replace("Classics; Romance", '"CLASSICS, Romance"'),
    "BISAC codes": CLEAN.replace("Classics; Romance", '"FIC004000, FIC027050"'),
    "BISAC headings": CLEAN.replace("Classics; Romance", "FICTION / Classics|FICTION / Romance"),
    "hyphens": CLEAN.replace("9780141441146", "978-0-14-144114-6"),
    "ISBN as a formula": CLEAN.replace("9780141441146", '"=""9780141441146"""'),
    "ISBN short of a zero": CLEAN.replace("9780141441146", "141441143"),
    "ISBN in thousands": CLEAN.replace("9780141441146", '"9,780,141,441,146"'),
    "HTML entities": CLEAN.replace("ë", "&euml;"),
    "both ISBNs": CLEAN.replace("9780141441146", '"0141441143, 9780141441146"'),
    "workbook": workbook(Stock=SHEET),
    "workbook with a cover sheet": workbook(Notes=[["Read me"]], Stock=[["March"], [], *SHEET]),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_book(run, form):
    assert "Refused" not in run("import_books", FORMS[form])
    book, edition = Book.objects.get(), Edition.objects.get()
    assert (book.title, book.byline) == ("Jane Eyre", "Charlotte Brontë")
    assert [str(link) for link in book.genre_links.all()] == ["Classics", "Romance"]
    assert (edition.isbn, edition.price) == ("9780141441146", Decimal("1234.50"))
    assert edition.received_on == date(2024, 3, 25)


@pytest.mark.parametrize(
    ("content", "option", "field", "value"),
    [
        ("title,received\nA,01/02/2024", "--date-order=mdy", "received_on", date(2024, 1, 2)),
        ("title;price\nA;1,299", "--decimal=.", "price", 1299),
    ],
)
def test_an_ambiguous_value_names_its_line_and_the_option(run, content, option, field, value):
    with pytest.raises(CommandError, match=f"Line 2: .*{option.partition('=')[0]}"):
        run("import_books", content)
    assert not Book.objects.exists()
    run("import_books", content, option)
    assert getattr(Edition.objects.get(), field) == value


def test_other_rows_settle_what_one_leaves_open(run):
    rows = ["A;01/02/2024;1.299;Homer, Robert Fagles", "B;13/02/2024;7,99;Ann Lee, Bob Ray"]
    run("import_books", "\n".join(["title;received;price;authors", *rows]))
    first = Edition.objects.get(book__title="A")
    assert (first.received_on, first.price) == (date(2024, 2, 1), 1299)
    assert first.book.authors.count() == 2


def test_quotation_marks_in_a_tsv_file_are_text(run):
    run("import_books", 'title\tauthors\n"Surely" Not\tAnn Lee\n"Open\tBob Ray\nShut\tCy Fox\n')
    assert {book.title for book in Book.objects.all()} == {'"Surely" Not', '"Open', "Shut"}


def test_a_column_can_be_corrected(run):
    run("import_books", "Teitl,Price,Ours\nA,1,2", "--column=teitl=title", "--column=Ours=price")
    assert Edition.objects.values_list("book__title", "price").get() == ("A", 2)


def zipped(**parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        (",,\n", "empty"),
        ("title,authors\n", "no rows"),
        ("colour,size\nred,3\n", "needs a column for title"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a table"),
        ('title,authors\nA,B\n"Open,C\nD,E\n', "Line 3 opens a quotation mark"),
        (workbook(Stock=SHEET)[:-200], "damaged"),
        (zipped(letter="Dear Ann"), "damaged"),
        ("isbn,price\n9.78014E+12,5\n", "rounded"),
    ],
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_a_useless_file_is_refused_with_its_cause(run, content, cause):
    with pytest.raises(CommandError, match=cause):
        run("import_books", content)
    assert not Book.objects.exists()


@pytest.mark.parametrize(
    ("limit", "content", "cause"),
    [
        ("MAX_FILE_BYTES", CLEAN * 2, "over 0 MB"),
        ("MAX_UNPACKED_BYTES", workbook(Stock=SHEET), "Unpacked"),
        ("MAX_SHEET_CELLS", workbook(Stock=[*SHEET, {"XFD": "stray"}]), "stray cell"),
    ],
    ids=["file", "unpacked", "cells"],
)
def test_a_file_past_a_limit_is_refused(run, monkeypatch, limit, content, cause):
    monkeypatch.setattr(limits, limit, 200)
    with pytest.raises(CommandError, match=cause):
        run("import_books", content)


def test_the_limit_on_rows_counts_rows_and_not_lines():
    content = b'title\n"a\nb"\n\nc\n'
    assert len(list(open_table(io.BytesIO(content), [Field("title")], max_rows=2).rows())) == 2
    with pytest.raises(Refusal, match="more than 2 rows"):
        open_table(io.BytesIO(content + b"d"), [Field("title")], max_rows=2)


@settings(derandomize=True, deadline=None, database=None)
@given(st.text("'=+-@\" \ta1"))
def test_escaping_leaves_no_formula_and_is_undone_exactly(text):
    assert not escape(text).lstrip().startswith(("=", "+", "-", "@"))
    assert unescape(escape(text)) == text


def test_an_importer_of_few_rows_takes_only_a_small_workbook():
    content = io.BytesIO(workbook(Stock=[*SHEET, {"XFD": "stray"}]))
    with pytest.raises(Refusal, match="more than 10,000 cells"):
        open_table(content, [Field("title")], max_rows=100)


def test_the_fence_around_a_pasted_table_is_no_book(run):
    run("import_books", "```csv\ntitle,author\nSalt,Ann Lee\n```\n")
    assert Book.objects.get().title == "Salt"
