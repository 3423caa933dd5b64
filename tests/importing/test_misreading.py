"""A file is read rightly or it stops: its text, its dates, its ids and its size."""

import csv
import io
import re
import resource
import subprocess
import sys
import zipfile
from datetime import UTC, date, datetime

import pytest
import xlwt
from django.core.management import CommandError
from hypothesis import given, settings
from hypothesis import strategies as st

from bookstore.catalog.models import Book, Edition
from bookstore.core.errors import Refusal
from bookstore.core.tables import text_files
from bookstore.core.tables.cells import Ambiguous
from bookstore.core.tables.columns import Field
from bookstore.core.tables.dates import Dates
from bookstore.core.tables.table import Table, TableOptions, open_table
from tests.importing.samples import workbook

seeded = settings(max_examples=100, derandomize=True, deadline=None, database=None)


def titles():
    return set(Book.objects.values_list("title", flat=True))


def test_russian_rows_far_down_an_english_file_are_read(run):
    english = "".join(f"A long and plain English title number {n},Ann Lee\n" for n in range(500))
    russian = "Война и мир,Лев Толстой\nМёртвые души,Николай Гоголь\n"
    run("import_books", f"title,authors\n{english}{russian}".encode("cp1251"))
    assert titles() >= {"Война и мир", "Мёртвые души"}


def test_text_that_another_program_garbled_is_repaired(run):
    garbled = "Voilà,Zoë Marchand".encode().decode("cp1252")
    run("import_books", f"title,authors\nÉté,Zoë Marchand\n{garbled}\n")
    assert set(Book.objects.values_list("title", "byline")) == {
        ("Été", "Zoë Marchand"),
        ("Voilà", "Zoë Marchand"),
    }


def test_bytes_that_do_not_decode_stop_the_file_at_their_line(run):
    content = "title\nCrème brûlée\nLe Goûter\n".encode() + "Déjà vu\n".encode("cp1252")
    with pytest.raises(CommandError, match=r"Line 4: Column “title” .*--encoding"):
        run("import_books", content)
    assert not titles()
    run("import_books", content, "--encoding=cp1252")
    assert titles() == {"Crème brûlée", "Le Goûter", "Déjà vu"}


@pytest.mark.parametrize(
    "content",
    [
        "<!DOCTYPE html>\n<title>\nSign in\n</title>",
        '<?xml version="1.0"?>\n<book>\n<title>\nEmma\n</title>\n</book>',
        "Warning: no cache\n<title>\nEmma\n</title>",
        '[\n  {\n    "title",\n    "Emma"\n  }\n]',
        '{"title": "Emma", "isbn": ""}\n{"title": "Dune", "isbn": ""}',
        "\n<html>\n<title>\nEmma".encode("utf-16"),
    ],
)
def test_what_is_not_a_table_gives_no_titles(run, content):
    with pytest.raises(CommandError, match="not a table"):
        run("import_books", content)


@pytest.mark.parametrize("header", ["[Title],[Description]", "<Title>,<Description>"])
def test_brackets_and_markup_in_a_table_are_no_reason_to_refuse_it(run, header):
    run("import_books", f'{header}\nEmma,"<p>One</p>\n<p>Two</p>"')
    assert titles() == {"Emma"}


def test_two_columns_that_could_be_the_id_stop_the_file(run):
    content = "id,book_id,title\n10,20,North\n20,10,South\n"
    with pytest.raises(CommandError, match='--column "id=book_id"'):
        run("import_books", content)
    run("import_books", content, "--column=id=book_id")
    run("import_ratings", "id,user_id,book_id,rating\n20,u,10,5")
    assert Book.objects.get(ratings__stars=5).title == "North"


def test_a_file_that_is_mostly_refused_saves_nothing_unless_told_to(run):
    content = "isbn,title\n,North\n123,\n456,\n"
    with pytest.raises(
        CommandError, match=r"Most rows .*Line 3: Column “isbn”.*Correct.*--partial"
    ):
        run("import_books", content)
    assert not titles()
    assert "Refused 2 rows" in run("import_books", content, "--partial")
    assert titles() == {"North"}


def dates(*texts, order=""):
    content = io.BytesIO("\n".join(["day", *texts]).encode())
    reader = Dates(open_table(content, [Field("day")], TableOptions(date_order=order)), "day")
    return [reader.read(text) for text in texts]


@pytest.mark.parametrize(
    ("text", "hour"),
    [
        ("Tue Mar 05 2024 10:15:00 GMT-0800", 18),
        ("Tue Mar 05 2024 10:15:00 GMT+0100 (Central European Standard Time)", 9),
        ("2024-03-05 10:15 UTC+2", 8),
        ("5 March 2024 10:15 GMT-05:00", 15),
        ("Tue Mar 05 10:15:00 GMT-08:00 2024", 18),
        ("2024-03-05 10:15 PST-0800", 18),
        ("2024-03-05 7:15 PM JST+0900", 10),
    ],
)
def test_an_offset_after_a_zones_name_keeps_its_sign(text, hour):
    assert dates(text) == [datetime(2024, 3, 5, hour, 15, tzinfo=UTC)]


@pytest.mark.parametrize("text", ["15/11/68", "15 Nov 68", "Nov-68", "15-OCT-68", "68-11-15"])
def test_a_year_of_two_digits_is_not_decades_ahead(run, text):
    run("import_books", f"title,published_on\nNorth,{text}")
    assert Edition.objects.get().published_on.year == 1968


@pytest.mark.parametrize("mark", "-/.")
def test_a_column_that_may_have_its_years_first_stops_until_it_is_told(mark):
    texts = [text.replace("-", mark) for text in ("24-03-05", "24-11-20")]
    with pytest.raises(Ambiguous, match="--date-order ymd"):
        dates(*texts)
    assert [day.date() for day in dates(*texts, order="ymd")] == [
        date(2024, 3, 5),
        date(2024, 11, 20),
    ]


@pytest.mark.parametrize(
    "column",
    [
        "24/03/05",
        "23-12-20 24-01-20",  # A report of the twentieth of each month.
        "24-03-05 25-01-05",
        "15/11/24 28/11/24 45/11/24",  # A slip, in a column that has its years last.
        "15/11/24 28/11/24 29/11/2",
    ],
)
def test_a_column_is_not_turned_either_way_on_weak_evidence(column):
    with pytest.raises(Ambiguous, match="year first or last"):
        dates(*column.split())


@pytest.mark.parametrize("column", ["24/3/5 24/3/6", "05/03/24 28/03/24", "5/3/24 24/3/24"])
def test_a_column_that_shows_where_its_years_are_needs_no_option(column):
    assert dates(*column.split())[0].date() == date(2024, 3, 5)


@seeded
@given(
    st.lists(st.dates(date(2023, 1, 1), date(2024, 12, 31)), min_size=1, max_size=8),
    st.sampled_from([("dmy", "%d/%m/%y"), ("mdy", "%m/%d/%Y"), ("ymd", "%y-%m-%d")]),
)
def test_a_column_of_dates_is_read_rightly_once_its_order_is_given(days, spelling):
    order, form = spelling
    assert [day.date() for day in dates(*(d.strftime(form) for d in days), order=order)] == days


def with_sheet(rows, shared=""):
    """A workbook whose one sheet has this XML for its rows."""
    original = zipfile.ZipFile(io.BytesIO(workbook(Stock=[["title"]])))
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name in set(original.namelist()) - {"xl/sharedStrings.xml"}:
            part = original.read(name).decode()
            archive.writestr(name, re.sub("(?<=<sheetData>).*(?=</sheetData>)", rows, part))
        archive.writestr("xl/sharedStrings.xml", f"<sst><si><t>{shared}</t></si></sst>")
    return file.getvalue()


def old_workbook(sheets, *places):
    book = xlwt.Workbook()
    for number in range(sheets):
        sheet = book.add_sheet(str(number))
        for row, column, text in places:
            sheet.write(row, column, text)
    book.save(file := io.BytesIO())
    return file.getvalue()


ONE = "<c><v>1</v></c>"
TOO_LARGE = {
    "cells with no reference": with_sheet(
        f"<row>{ONE}</row>{'<row></row>' * 8000}<row>{'<c></c>' * 900}{ONE}</row>"
    ),
    "single quotes": with_sheet(f"<row>{ONE}</row><row><c r='ZZ90000'><v>1</v></c></row>"),
    "one long text in every cell": with_sheet(
        '<row><c t="s"><v>0</v></c></row>' * 5000, shared="x" * 500_000
    ),
    "xls": old_workbook(1, (0, 0, "title"), (65000, 255, "stray")),
    "xls of many sheets": old_workbook(60, (0, 0, "title"), (6000, 255, "stray")),
}


@pytest.mark.parametrize("kind", TOO_LARGE)
def test_a_small_workbook_cannot_take_much_memory(kind):
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    with pytest.raises(Refusal, match=r"[Ss]ave it as CSV"):
        open_table(io.BytesIO(TOO_LARGE[kind]), [Field("title")], max_rows=20_000)
    assert resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before < 130_000


PEAK_OF_THE_SHEET_READER = """
import contextlib, pathlib, resource, sys
from bookstore.core.errors import Refusal
from bookstore.core.tables.workbooks import workbook_grids
for file in pathlib.Path(sys.argv[1]).iterdir():
    with contextlib.suppress(Refusal):
        workbook_grids(file.read_bytes(), 20_000)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def test_nor_can_it_in_the_process_that_reads_it(tmp_path):
    for kind, content in TOO_LARGE.items():
        (tmp_path / kind).write_bytes(content)
    # A new process, since this one's figure covers every child that any test has had.
    peak = subprocess.check_output([sys.executable, "-c", PEAK_OF_THE_SHEET_READER, tmp_path])
    assert 0 < int(peak) < 130_000


def test_an_old_workbook_is_read(run):
    run("import_books", old_workbook(1, (0, 0, "title"), (1, 0, "Été")))
    assert titles() == {"Été"}


def test_a_file_past_the_row_limit_is_refused_without_being_parsed(monkeypatch):
    parsed = []
    rows = text_files._rows
    monkeypatch.setattr(
        text_files, "_rows", lambda *given: (parsed.append(1) or row for row in rows(*given))
    )
    with pytest.raises(Refusal, match="more than 10,000 rows"):
        open_table(io.BytesIO(b"title\n" + b'"a"\n' * 10_001), [Field("title")], max_rows=10_000)
    assert len(parsed) < 200


@seeded
@given(
    st.lists(st.lists(st.text('a"\n,上', max_size=4).map("x{}".format), min_size=2, max_size=2)),
    st.sampled_from(["\n", "\r\n", "\n,\n"]),
    st.sampled_from(["utf-8", "utf-16"]),
)
def test_counting_rows_agrees_with_parsing_them(rows, ending, encoding):
    writer = csv.writer(text := io.StringIO(), lineterminator=ending)
    writer.writerows([["title", "note"], *rows])
    data = text.getvalue().encode(encoding)
    table = Table(data, [Field("title")], TableOptions(encoding=encoding), 1000)
    assert [cells for _, cells in table.rows()] == rows
    assert text_files.count_rows(data, encoding) == len(rows) + 1
