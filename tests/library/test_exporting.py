import csv

import pytest
from django.core.management import CommandError, call_command

from bookstore.catalog.models import Book
from bookstore.catalog.refresh import refresh_books
from bookstore.readers.bulk.opinions import save_ratings
from bookstore.readers.models import Source
from bookstore.readers.statuses import set_status
from tests.factories import make_book, make_reader, rate
from tests.library.exports import bring, goodreads, results, row, stars_of

FORMULA = '=HYPERLINK("http://example.org","<b>x</b>")'


@pytest.fixture
def exported(reader, emma, tmp_path):
    odd = make_book(FORMULA, authors=["Doe, Jane"], public_id="007")
    twins = [make_book("Poems", authors=["Anon"], hidden=hidden) for hidden in (False, True)]
    rate(reader, emma, 4.5)
    undated = [(reader.external_id, book.pk, n + 1, None) for n, book in enumerate(twins[::-1])]
    save_ratings(rows=undated, source=Source.IMPORT)
    for book, status in ((odd, "dismissed"), (emma, "reading")):
        set_status(reader=reader, book_id=book.pk, status=status, source=Source.SITE)
    bring(reader, goodreads(row("Solaris", "Stanisław Lem", read="2020/02/02", year=1961)))
    call_command("export_library", "ada", tmp_path / "ada.csv")
    return tmp_path / "ada.csv"


def test_an_export_imports_back_whole(exported, reader, tmp_path):
    other = make_reader("bob")
    call_command("import_library", "bob", exported)
    call_command("export_library", "bob", tmp_path / "bob.csv")
    assert (tmp_path / "bob.csv").read_bytes() == exported.read_bytes()
    for rows, fields in (("ratings", "stars rated_at"), ("statuses", "status changed_at")):
        ours, theirs = (
            set(getattr(one, rows).values_list("book", *fields.split())) for one in (reader, other)
        )
        assert ours == theirs
    assert results(bring(reader, exported.read_bytes())) == [*["unchanged"] * 4, "waiting"]


def test_text_stays_text_in_a_spreadsheet(exported):
    rows = list(csv.DictReader(exported.read_text(encoding="utf-8").splitlines()))
    assert list(rows[0])[:2] == ["book_id", "rating"]
    assert f"'{FORMULA}" in [line["title"] for line in rows]


def test_another_shop_finds_the_books_without_the_ids(exported, emma):
    emma.identifiers.all().delete()
    Book.objects.filter(pk=emma.pk).update(public_id="elsewhere")
    refresh_books([emma.pk])
    make_book("Persuasion", authors=["Jane Austen"], public_id=emma.public_id)
    other = make_reader("bob")
    bring(other, exported.read_bytes())
    assert stars_of(other).keys() == {"Emma", "Poems"}


def test_volumes_with_one_title_stay_apart_in_another_shop(reader, tmp_path):
    def stock():
        saga = {"authors": ["Ann Lee"], "series": "Saga (2012)"}
        volumes = [make_book("Saga", volume=volume, **saga) for volume in (1, 2, 3)]
        return [*volumes, make_book("Saga", volume=1, last_volume=3, **saga)]

    for stars, book in enumerate(stock(), start=1):
        rate(reader, book, stars)
    call_command("export_library", "ada", tmp_path / "ada.csv")
    reader.ratings.all().delete()
    Book.objects.all().delete()
    other, data = make_reader("bob"), (tmp_path / "ada.csv").read_bytes()
    assert results(bring(other, data)) == ["waiting"] * 4
    books = stock()
    assert results(bring(other, data)) == ["added"] * 4
    assert [other.ratings.get(book=book).stars for book in books] == [1, 2, 3, 4]


def test_the_commands_name_what_is_missing(reader, tmp_path):
    with pytest.raises(CommandError, match="No account has the username “eve”"):
        call_command("export_library", "eve", tmp_path / "eve.csv")
    with pytest.raises(CommandError, match="No such file"):
        call_command("import_library", "ada", tmp_path / "absent.csv")
