from datetime import date

import pytest
from django.core.management import CommandError

from bookstore.catalog.models import Book, Edition
from tests.importing.catalogues import iso_2709, marc_record, marcxml
from tests.importing.samples import isbn

SALT_WIND = marc_record(
    "001 ocm55",
    f"020   $a{isbn(1)} (pbk.) :$c£8.99",
    f"020   $a{isbn(2)}$qhardcover$z{isbn(9)}",
    "100 1 $aGarcía Lée, Ann María,$d1950-$eauthor.",
    "245 14$aThe salt wind :$ba voyage /$cAnn García Lée ; pictures by Cy Dunn.",
    "264  1$aHull :$bGull Press,$c[2019]",
    "300   $axii, 212 pages :$billustrations",
    "490 1 $aThe tides series ;$vbk. 2",
    "520   $aA tale of the sea.",
    "521 8 $a700L$bLexile",
    "521 1 $a008-012.",
    "650  0$aShipwrecks$zNorth Sea$vJuvenile fiction.",
    f"650  0$a{'Very long ' * 11}",
    "655  7$aFantasy fiction.$2lcgft",
    "700 1 $aDunn, Cy.",
    "700 12$aOld, Bo.$tAn earlier tale.",
    "800 1 $aGarcía Lée, Ann.$tTides ;$v2.",
    *(f"952   ${state}$d2020-0{n}-01$p{n}" for n, state in enumerate(["00", "10", "01", "7-1"], 1)),
    "952   $q2030-01-01$p5",
    "999   $c12$d12",
    fixed="190101r20191988enk    j      000 1 eng d",
)


@pytest.mark.parametrize(("written", "name"), [(iso_2709, "MARC 21"), (marcxml, "MARCXML")])
def test_a_record_comes_through_clean_and_only_once(run, written, name):
    film = marc_record(f"020   $a{isbn(3)}", "245 00$aThe salt wind.", leader="ngm")
    paper = marc_record("245 04$aThe Hull times.", leader="nas")
    output = run("import_books", written(SALT_WIND, film, paper))
    assert f"Format: {name}." in output
    assert "Skipped 2 records (not a book)" in output
    assert "Record 1: Keywords: “Very long" in output
    book = Book.objects.get()
    assert (book.public_id, book.title) == ("12", "The salt wind: a voyage")
    assert [(credit.author.name, credit.role) for credit in book.credits.all()] == [
        ("Ann María García Lée", "author"),
        ("Cy Dunn", "illustrator"),
    ]
    assert (book.series.name, book.volume, book.year, book.language) == ("Tides", 2, 1988, "en")
    assert (book.audience, book.main_genre.name, book.pages) == ("9-12", "Fantasy", 212)
    assert book.keywords == ["Shipwrecks", "North Sea", "Fantasy fiction"]
    assert (book.description, book.arrived_on) == ("A tale of the sea.", date(2020, 1, 1))
    assert list(book.editions.values_list("isbn", "format", "publisher", "quantity")) == [
        (isbn(1), "Paperback", "Gull Press", 2),
        (isbn(2), "", "", 0),
    ]
    assert "Books: 0 added, 0 changed, 1 unchanged" in run("import_books", written(SALT_WIND))


def test_marc_8_has_accents_before_letters_and_mislabelled_utf_8_is_still_read(run):
    data = iso_2709(marc_record("245 10$aZo#e."), marc_record("245 10$aRené."))
    run("import_books", data.replace(b"nam a", b"nam  ").replace(b"#", b"\xe8"))
    assert sorted(Book.objects.values_list("title", flat=True)) == ["René", "Zoë"]


def test_a_damaged_record_costs_only_itself(run):
    one, two, three = (iso_2709(marc_record(f"245 10$aBook {name}")) for name in "XYZ")
    output = run("import_books", one + b"\r\n" + b"junk" + two + three + one[:30])
    assert "Record 2: The record is damaged" in output
    assert "Record 4: The record is damaged" in output
    assert Book.objects.count() == 2


def test_an_isbn_that_records_share_joins_no_books(run):
    records = [
        marc_record(f"001 {n}", f"020   $a{code}", "100 1 $aLee, Ann.", f"245 10$a{title}")
        for n, (code, title) in enumerate(
            [(isbn(1), "Salt"), (isbn(1), "Sand"), (f"{isbn(2)} (set)", "Tides.$nv. 3,$pEbb")]
        )
    ]
    output = run("import_books", iso_2709(*records))
    assert f"Record 2: The ISBN {isbn(1)} is already that of the record 0" in output
    assert list(Book.objects.order_by("pk").values_list("title", "editions__isbn")) == [
        ("Salt", isbn(1)),
        ("Sand", None),
        ("Tides, Vol. 3: Ebb", None),
    ]


def test_a_deleted_record_withdraws_all_its_editions(run):
    fields = ["001 7", f"020   $a{isbn(1)}", f"020   $a{isbn(2)}", "245 10$aSalt"]
    run("import_books", iso_2709(marc_record(*fields)))
    gone = [marc_record(*fields, leader="dam"), marc_record("001 8", "245 10$aX", leader="dam")]
    run("import_books", iso_2709(*gone))
    assert list(Edition.objects.values_list("book__title", "quantity")) == [("Salt", 0)] * 2


def test_a_note_on_the_audience_is_read_by_its_indicator(run):
    notes = {"2 $a9-12": "teen", "1 $a9-12": "9-12", "0 $a3.1": "", "  $aAges 3-5.": "0-8"}
    records = (marc_record(f"245 10$aB{n}", f"521 {note}") for n, note in enumerate(notes))
    run("import_books", iso_2709(*records))
    assert [book.audience for book in Book.objects.order_by("pk")] == list(notes.values())


def test_unimarc_is_refused_by_name(run):
    with pytest.raises(CommandError, match="This is UNIMARC"):
        run("import_books", iso_2709(marc_record("001 1", "200 1 $aLe vent salé")))
