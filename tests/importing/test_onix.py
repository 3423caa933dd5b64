from datetime import date
from decimal import Decimal

import pytest
from django.core.management import CommandError

from bookstore.catalog.importing.formats import xml
from bookstore.catalog.models import Book, Edition
from bookstore.core.tables import limits
from tests.factories import make_reader, rate
from tests.importing.catalogues import (
    SALT_WIND,
    in_short_tags,
    onix,
    price,
    product,
    subject,
    supply,
    tag,
    title,
)
from tests.importing.samples import catalogue, isbn


def old_onix(*content, doctype=""):
    return doctype + tag("ONIXMessage", tag("Header", DefaultCurrencyCode="GBP"), *content)


@pytest.mark.parametrize("written", [str, in_short_tags, lambda text: text.encode("utf-16")])
def test_a_product_comes_through_whole_and_only_once(run, written):
    cards = product(2, tag("DescriptiveDetail", title("Gull Snap"), ProductForm="PD"))
    output = run("import_books", written(onix(SALT_WIND, cards)))
    assert "Format: ONIX 3." in output
    assert "Skipped 1 record (not a book): Gull Snap (cards)." in output
    book, edition = Book.objects.get(), Edition.objects.get()
    assert (book.title, book.series.name, book.volume) == ("The Salt Wind", "Tides", 2)
    assert [(credit.author.name, credit.role) for credit in book.credits.all()] == [
        ("Ann Lée", "author"),
        ("Cy Dunn", "illustrator"),
    ]
    assert (book.language, book.year, book.audience) == ("en", 2019, "teen")
    assert [link.genre.name for link in book.genre_links.all()] == ["Fantasy", "Young Adult"]
    assert book.keywords == ["gulls", "ships, wrecked"]
    assert book.description == "<p>A <em>sea</em> tale.</p>"
    assert book.cover_url == "https://covers.example/1.jpg"
    assert (edition.isbn, edition.format, edition.pages) == (isbn(1), "Paperback", 212)
    assert (edition.publisher, edition.published_on) == ("Gull Press", date(2019, 3, 4))
    assert (edition.price, edition.quantity) == (Decimal("8.99"), None)
    assert "Editions: 0 added, 0 changed, 1 unchanged" in run("import_books", onix(SALT_WIND))


@pytest.mark.parametrize("written", [str, in_short_tags])
def test_the_older_release_is_read_with_its_named_characters(run, written):
    book = product(
        1,
        tag("Series", TitleOfSeries="Tides", NumberWithinSeries=7),
        tag("Title", TitleType="01", TitleText="Salt Wind: A Tides Novel 2"),
        tag("Contributor", ContributorRole="A01", NamesBeforeKey="Zo&euml;", KeyNames="Lee"),
        tag("OtherText", TextTypeCode="01", Text="&lt;b&gt;Gulls&lt;/b&gt; &ndash; and more"),
        tag("SupplyDetail", tag("Price", PriceTypeCode="02", PriceAmount=5), AvailabilityCode="OP"),
        tag("BASICMainSubject", "JUV009000"),
    )
    output = run("import_books", '<!DOCTYPE ONIXMessage SYSTEM "o.dtd">' + written(old_onix(book)))
    assert "Format: ONIX 2.1." in output
    assert "Record 1: “Salt Wind: A Tides Novel 2” is numbered 7" in output
    book = Book.objects.get()
    assert (book.title, book.byline, book.volume) == ("Salt Wind", "Zoë Lee", 2)
    assert (book.description, book.audience) == ("<b>Gulls</b> – and more", "0-8")
    assert list(book.editions.values_list("price", "quantity")) == [(5, 0)]


def test_an_update_erases_nothing_and_a_delete_keeps_the_history(run):
    run("import_books", onix(SALT_WIND))
    Edition.objects.update(quantity=4)
    before = catalogue()
    run("import_books", onix(product(1, supply(21), notification="04")))
    assert catalogue() == before
    rate(make_reader(), Book.objects.get(), 4)
    output = run("import_books", onix(*(product(n, notification="05") for n in (1, 2))))
    assert f"Skipped 1 record (not in your catalogue): {isbn(2)}." in output
    assert "Withdrawn: 1," in output
    assert list(Book.objects.values_list("in_stock", "rating_count")) == [(False, 1)]
    run("import_books", onix(product(1, supply(21, price(12)), notification="04")))
    assert list(Edition.objects.values_list("price", "quantity")) == [(12, None)]


def test_a_later_record_of_one_product_revises_the_earlier(run):
    run("import_books", onix(SALT_WIND, product(1, supply(31, price(12)), notification="04")))
    assert list(Edition.objects.values_list("pages", "price", "quantity")) == [(212, 12, 0)]


def test_a_price_in_another_currency_is_left_out_and_reported(run):
    output = run("import_books", onix(product(1, title("Salt"), supply(21, price(9, "USD")))))
    assert "1 product had no price in GBP, your shop's currency, but only in USD" in output
    assert Edition.objects.get().price is None


def pages(count):
    return tag("Extent", ExtentType="00", ExtentValue=str(count), ExtentUnit="03")


def span(unit, *ends):
    pairs = (tag("AudienceRangePrecision", p) + tag("AudienceRangeValue", v) for p, v in ends)
    return tag("AudienceRange", tag("AudienceRangeQualifier", unit), *pairs)


def test_audiences_come_from_ages_then_subjects_then_the_broad_code(run):
    general = tag("Audience", AudienceCodeType="01", AudienceCodeValue="01")
    children = tag("Audience", AudienceCodeType="01", AudienceCodeValue="02")
    cases = [
        (span(11, ("03", 4), ("04", 7)), "9-12", "file"),
        (span(11, ("03", "P"), ("04", 2)), "0-8", "file"),
        (span(16, ("03", 18), ("04", 36)), "0-8", "file"),
        (span(17, ("04", 9)), "0-8", "file"),
        (span(17, ("03", 18), ("04", 99)), "adult", "file"),
        (subject(10, "YAF019000") + general, "teen", "subjects"),
        (subject(12, "YFB") + children + pages(320), "", ""),
        (subject(12, "YFB") + children, "", ""),
        (subject(12, "YFQ") + children + pages(144), "9-12", "subjects"),
        (subject(93, "YFB") + pages(32), "0-8", "subjects"),
        (subject(12, "YBC"), "0-8", "subjects"),
        (subject(93, "YFB") + subject(98, "5AN"), "teen", "subjects"),
        (general, "adult", "subjects"),
        (subject(10, "FIC009000"), "", ""),
    ]
    run("import_books", onix(*(product(n, title(f"B{n}"), c[0]) for n, c in enumerate(cases))))
    found = Book.objects.order_by("pk").values_list("audience", "audience_source")
    assert list(found) == [case[1:] for case in cases]


def test_no_dtd_is_loaded_and_no_entity_is_expanded(run, tmp_path):
    (dtd := tmp_path / "o.dtd").write_text("<!Loading this would stop the import.")
    (private := tmp_path / "private").write_text("PRIVATE")
    entities = f'<!ENTITY a SYSTEM "{private.as_uri()}"><!ENTITY b "BBB"><!ENTITY c "&b;&b;">'
    doctype = f'<!DOCTYPE ONIXMessage SYSTEM "{dtd.as_uri()}" [{entities}]>'
    book = product(1, tag("Title", TitleType="01", TitleText="Salt &a; &c;"))
    run("import_books", old_onix(book, doctype=doctype))
    assert Book.objects.get().title == "Salt &a; &c;"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (onix(SALT_WIND, SALT_WIND)[:-200], "damaged or cut short"),
        (
            '<!DOCTYPE a SYSTEM "a">' + onix(SALT_WIND, product(2, title("&euml;")))[:-9],
            "cut short",
        ),
        (onix(SALT_WIND, product(2, title("Zo&euml;"))), "'euml' not defined, line 1"),
        (onix(), "This ONIX 3 file has no records"),
        (onix(SALT_WIND, "<Junk/>" * 50_000), "in one record, or between two"),
        (onix(SALT_WIND) + " " * 600_000, "The file is over"),
    ],
    ids=range(6),
)
def test_a_damaged_or_oversized_feed_saves_nothing(run, monkeypatch, content, cause):
    monkeypatch.setattr(xml, "MAX_RECORD_BYTES", 100_000)
    monkeypatch.setattr(limits, "MAX_STREAM_BYTES", 500_000)
    with pytest.raises(CommandError, match=cause):
        run("import_books", content)
    assert not Book.objects.exists()


def test_only_known_fills_blanks_and_leaves_the_shops_own_values(run):
    rows = f"SALT WIND,{isbn(1)},Staff Picks,20,3,\nDry Land,{isbn(2)},,5,1,Our own words."
    run("import_books", f"title,isbn,genres,price,quantity,description\n{rows}")
    blurb = tag("TextContent", TextType="03", Text="Theirs.")
    feed = onix(
        SALT_WIND,
        product(2, title("Dry Land"), blurb, supply(31)),
        product(3, title("Not Ours")),
        product(4, supply(21), notification="04"),
    )
    assert "Skipped 2 records (not in your catalogue)" in run("import_books", feed, "--only-known")
    salt, dry = Book.objects.order_by("pk")
    assert (salt.title, salt.series.name, salt.audience) == ("SALT WIND", "Tides", "teen")
    assert salt.byline.startswith("Ann Lée")
    assert (salt.main_genre.name, salt.genres.count()) == ("Staff Picks", 3)
    assert salt.cover_url
    assert (salt.description[:3], dry.description) == ("<p>", "Our own words.")
    assert list(Edition.objects.values_list("price", "quantity")) == [(20, 3), (5, 1)]
    assert "Books: 0 added, 0 changed, 2 unchanged" in run("import_books", feed, "--only-known")
    run("import_books", onix(product(1, notification="05")), "--only-known")
    assert Edition.objects.first().quantity == 3
    with pytest.raises(CommandError, match="cannot also be your whole stock"):
        run("import_books", feed, "--only-known", "--whole-stock")


def test_only_known_takes_a_blurb_from_another_edition_without_adding_it(run):
    run("import_books", f"title,authors,isbn\nThe Salt Wind,Ann Lée,{isbn(5)}")
    run("import_books", onix(SALT_WIND), "--only-known")
    assert Book.objects.get().description
    assert list(Edition.objects.values_list("isbn", "pages")) == [(isbn(5), None)]


def test_a_pasted_control_character_does_not_stop_a_feed(run):
    run("import_books", "\r\n" + onix(product(1, title("Salt\x0bWind"))))
    assert Book.objects.get().title == "Salt Wind"


def test_a_whole_name_outranks_a_surname(run):
    names = {"PersonName": "Lee", "PersonNameInverted": "Lee, Ann", "KeyNames": "Lee"}
    author = tag("Contributor", ContributorRole="A01", **names)
    run("import_books", onix(product(1, title("Salt"), author)))
    assert Book.objects.get().byline == "Ann Lee"
