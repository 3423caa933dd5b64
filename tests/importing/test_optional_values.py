"""Values that a row can do without, audiences, and files too large to compare at once."""

from importlib import import_module

import pytest
from django.apps import apps
from django.db import transaction

from bookstore.catalog.importing import files, parts
from bookstore.catalog.models import Book, Edition
from tests.importing.catalogues import table
from tests.importing.samples import catalogue, isbn

BAD_VALUES = {
    "cover_url": "Library/Salt/cover.jpg",
    "product_url": "javascript:alert(1)",
    "year": "9999",
    "volume": "SE 1",
    "pages": "many",
    "price": "-3",
    "quantity": "a few",
    "published": "TRUE",
    "received_on": "last week",
    "audience": "sailors",
    "hidden": "perhaps",
    "keywords": "k" * 101,
    "authors": "a" * 256,
    "publisher": "p" * 256,
    "goodreads_id": "1.2E+15",
}


def test_a_bad_optional_value_is_reported_and_costs_only_itself(run, tmp_path):
    rows = [{"title": f"Book {field}", field: text} for field, text in BAD_VALUES.items()]
    output = run("import_books", table(*rows), "--refused", tmp_path / "report.csv")
    assert f"Books: {len(rows)} added" in output
    assert "“TRUE” is not a date. The row was imported without its “published”." in output
    assert (tmp_path / "report.csv").read_text().count("was imported without") == len(rows)
    assert not Edition.objects.exists()


def test_a_long_list_and_a_long_item_keep_the_rest(run):
    words = [f"word{n}" for n in range(250)]
    run("import_books", table({"title": "Salt", "keywords": "; ".join(["k" * 101, *words])}))
    assert Book.objects.get().keywords == words[:199]


def test_a_plain_value_in_a_librarys_words_is_read(run):
    extents = {"474 p. ;": 474, "xii, 300, [4] pages": 300, "1,216pp": 1216, "[32] p. :": 32}
    rows = [{"title": text, "pages": text, "year": "0101"} for text in extents]
    assert "without" not in run("import_books", table(*rows))
    found = Book.objects.order_by("pk").values_list("pages", "year")
    assert list(found) == [(pages, None) for pages in extents.values()]


@pytest.mark.parametrize(
    ("given", "audience", "source"),
    [
        ({"Age range": "Ages 7–10"}, "9-12", "file"),
        ({"audience": "Young Adult", "BISAC": "JUV009000"}, "teen", "file"),
        ({"BISAC": "JUVENILE FICTION / Fantasy & Magic"}, "9-12", "subjects"),
        ({"BIC": "YFB, 5AF"}, "0-8", "subjects"),
    ],
)
def test_a_column_gives_the_audience_and_the_export_keeps_it(
    run, tmp_path, given, audience, source
):
    run("import_books", table({"title": "Salt", "product_url": "https://gull.example/s"} | given))
    run("export_books", "")
    exported = (tmp_path / "file").read_bytes()
    assert f"{audience},https://gull.example/s".encode() in exported
    assert "Books: 0 added, 0 changed" in run("import_books", exported)
    assert Book.objects.values_list("audience", "audience_source").get() == (audience, source)


def test_a_surer_source_of_the_audience_is_never_replaced(run):
    def after(**given):
        output = run("import_books", table({"title": "Salt"} | given))
        return Book.objects.get().audience, "staff chose for 1 book" in output

    after()
    Book.objects.update(audience="adult", audience_source="inferred")
    assert after(bisac="YAF019000") == ("teen", False)
    assert after(audience="9-12") == ("9-12", False)
    assert after(bisac="YAF019000") == ("9-12", False)
    Book.objects.update(audience_source="staff")
    assert after(audience="adult") == ("9-12", True)


def test_a_file_compared_in_parts_gives_what_it_would_give_whole(run, monkeypatch):
    def row(number, title, **more):
        return {"title": title, "authors": "Ann Lee", "isbn": isbn(number), "quantity": 1} | more

    run("import_books", table(row(1, "Salt"), row(2, "Salt"), row(3, "Gone"), {"title": "Bare"}))
    content = table(
        row(4, "Ebb (Tides, #1)", year=2001),
        row(1, "Salt", quantity=5),
        *(row(n, f"Filler {'ABCD'[n - 10]}") for n in range(10, 14)),
        row(5, "Flow (Tides, #2)"),
        row(6, "EBB", year=1999),
        {"isbn": isbn(5), "price": 3},
    )

    def outcome():
        with transaction.atomic():
            preview = run("import_books", content, "--whole-stock", "--dry-run")
            output = run("import_books", content, "--whole-stock")
            assert output in preview
            result = output, catalogue(), Book.objects.get(title="Ebb").series.books.count()
            transaction.set_rollback(True)
        return result

    whole = outcome()
    assert "Marked out of stock: 3 editions" in whole[0]
    for module in (files, parts):
        monkeypatch.setattr(module, "MOST_ROWS_AT_ONCE", 1)
    monkeypatch.setattr(parts, "ROWS_IN_A_PART", 1)
    assert outcome() == whole


def test_the_upgrade_turns_typed_languages_into_codes(db):
    for typed in ("English", "fr", "Old Pirate"):
        Book.objects.create(title=typed, language=typed)
    import_module("bookstore.catalog.migrations.0008_language_codes").store_codes(apps, None)
    assert [book.language for book in Book.objects.order_by("pk")] == ["en", "fr", "Old Pirate"]
