from datetime import UTC, datetime

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from bookstore.catalog.models import BookIdentifier
from bookstore.core.errors import Refusal
from bookstore.readers.library import kept_rows, reading
from bookstore.readers.models import KeptRow, Source
from bookstore.readers.ratings import clear_rating
from bookstore.readers.statuses import clear_status, set_status
from recommendations.shelves import ShelfKey, ShelfKind, Shelves, Viewer
from tests.factories import make_book, rate
from tests.library.exports import (
    BOOKWYRM,
    LIBRARYTHING,
    STORYGRAPH,
    bring,
    goodreads,
    results,
    row,
    stars_of,
    statuses_of,
    table,
)
from tests.shops import make_small_shop


def books(*titles):
    return [make_book(title, authors=["Ann Lee"]) for title in titles]


def test_the_report_accounts_for_every_row(reader, emma):
    data = goodreads(
        row("Emma", "Jane Austen", 5, read="2021/03/04"),
        row("Emma (Oxford World's Classics)", "Jane Austen", 0, shelf="to-read"),
        row("Эмма", "Jane Austen"),
        row("Solaris", "Stanisław Lem"),
        row("Solaris", "Stanislaw Lem", 0),
        row("Ulysses", "James Joyce", 11),
        row("", ""),
    )
    report = bring(reader, data + b"too," * 30 + b"many\r\n")
    assert [line.number for line in report.lines] == list(range(2, 10))
    assert results(report) == [
        *("added", "repeated", "doubtful", "waiting", "repeated"),
        *["unreadable"] * 3,
    ]
    assert "“11” is not between 0 and 5" in report.lines[5].remark
    assert (stars_of(reader), statuses_of(reader)) == ({"Emma": 5}, {"Emma": "read"})
    emma.refresh_from_db()
    assert (emma.rating_count, emma.star_sum) == (1, 5)


def test_shelves_keep_their_meaning_and_nought_is_unrated(reader):
    meanings = {
        "read": "read",
        "to-read": "want",
        "currently-reading": "reading",
        "stopped-reading": "abandoned",
        "did-not-finish": "abandoned",
        "on-the-nightstand": "want",
        "not-interested": "dismissed",
    }
    books(*meanings, "Tagged")
    rows = [row(shelf, "Ann Lee", 0, shelf=shelf) for shelf in meanings]
    bring(reader, goodreads(*rows, row("Tagged", "Ann Lee", 0, more={"Bookshelves": "sf, dnf"})))
    assert statuses_of(reader) == meanings | {"Tagged": "abandoned"}
    assert stars_of(reader) == {}


def test_only_a_shelf_that_speaks_of_the_book_makes_it_unfinished(reader):
    unfinished = ["dnf-2023", "couldn-t-finish", "abandoned-books", "gave-up-on", "unfinished"]
    finished = ["unfinished-series", "series-dropped", "dnf-series", "abandoned-places"]
    finished += ["stopped-my-heart", "authors-i-gave-up-on", "jaw-dropped"]
    books(*unfinished, *finished, "Loved")
    rows = [row(tag, "Ann Lee", 3, more={"Bookshelves": tag}) for tag in unfinished + finished]
    bring(reader, goodreads(*rows, row("Loved", "Ann Lee", 5, more={"Bookshelves": "dnf"})))
    assert statuses_of(reader) == (
        dict.fromkeys(unfinished, "abandoned") | dict.fromkeys([*finished, "Loved"], "read")
    )


def test_bookwyrm(reader, emma):
    BookIdentifier.objects.create(book=emma, scheme="goodreads", value="7")
    make_book("Good Omens", authors=["Neil Gaiman"])
    make_book("Sanditon", editions=[{"isbn": "9780140431025"}])
    books("Ash", "Birch", "Cedar")
    lee = {"author_text": "Ann Lee", "shelf": "garden-12", "shelf_date": "2024-01-05"}
    rows = [
        {"title": "Эмма", "author_text": "Jane Austen", "goodreads_key": "7", "rating": "4.50"}
        | {"finish_date": "2025-03-21", "shelf": "read", "shelf_date": "2025-03-23"},
        {"title": "Good Omens", "author_text": "Terry Pratchett, Neil Gaiman", "rating": "3"}
        | {"review_published": "2022-07-08"},
        {"title": "Sanditon", "isbn_10": "0140431020", "shelf": "to-read"},
        lee | {"title": "Ash", "start_date": "2024-02-01", "stopped_date": "2024-02-09"},
        lee | {"title": "Birch", "start_date": "2024-02-01"},
        lee | {"title": "Cedar", "shelf": "notinterested-3", "shelf_name": "Not interested"},
        {"title": "Only quoted", "author_text": "Ann Lee"},
    ]
    report = bring(reader, table(BOOKWYRM, rows))
    assert (report.site, results(report)) == ("BookWyrm", [*["added"] * 6, "unreadable"])
    assert set(reader.ratings.values_list("book__title", "stars", "rated_at")) == {
        ("Emma", 4.5, datetime(2025, 3, 21, tzinfo=UTC)),
        ("Good Omens", 3, datetime(2022, 7, 8, tzinfo=UTC)),
    }
    assert statuses_of(reader) == {
        **{"Emma": "read", "Good Omens": "read", "Sanditon": "want"},
        **{"Ash": "abandoned", "Birch": "reading", "Cedar": "dismissed"},
    }


def test_quarter_stars_are_rounded_and_the_report_says_so(reader):
    given = {"Ash": "3.75", "Birch": "4.25", "Cedar": "0.25", "Deal": "4.5"}
    books(*given)
    rows = [
        {"Title": title, "Authors": "Ann Lee", "ISBN/UID": "B07MNWKF2M", "Star Rating": stars}
        for title, stars in given.items()
    ]
    report = bring(reader, table(STORYGRAPH, rows))
    assert stars_of(reader) == {"Ash": 4, "Birch": 4.5, "Cedar": 0.5, "Deal": 4.5}
    assert report.site == "StoryGraph"
    assert report.notes[0].endswith(": 3.")
    assert report.lines[0].remark == "3.75 stars became 4."


def test_librarything(reader, emma):
    BookIdentifier.objects.create(book=emma, scheme="goodreads", value="7")
    make_book("The Peripheral", authors=["William Gibson"])
    make_book("Sanditon", authors=["Jane Austen"], editions=[{"isbn": "9780140431025"}])
    rows = [
        {"Title": "Peripheral, The", "Primary Author": "Gibson, William", "Rating": "4.5"},
        {"Title": "Emma", "Primary Author": "Austen, Jane", "Rating": "2", "Media": "DVD"},
        {"Title": "Lady Susan", "Primary Author": "Austen, Jane", "Book Id": "7", "Rating": "1"},
        {"Title": "Sanditon", "ISBN": "[0140431020]", "Collections": "Your library, To read"},
    ]
    report = bring(reader, table(LIBRARYTHING, rows, "\t"))
    assert results(report) == ["added", "not-a-book", "waiting", "added"]
    assert stars_of(reader) == {"The Peripheral": 4.5}
    assert statuses_of(reader)["Sanditon"] == "want"


def test_read_dates_give_the_order_and_undated_books_go_by_when_they_were_added(reader):
    books("Ash", "Birch", "Cedar")
    data = goodreads(
        row("Ash", "Ann Lee", read="2022/05/01"),
        row("Birch", "Ann Lee", added="2019/01/01"),
        row("Cedar", "Ann Lee", added="2015/01/01", read="2199/01/01"),
    )
    assert "in the future" in bring(reader, data).lines[2].remark
    assert list(reader.ratings.order_by("position").values_list("book__title", "rated_at")) == [
        ("Cedar", None),
        ("Birch", None),
        ("Ash", datetime(2022, 5, 1, tzinfo=UTC)),
    ]


def test_importing_again_changes_nothing(reader, emma):
    data = goodreads(row("Emma", "Jane Austen", read="2021/03/04"), row("Solaris", "S. Lem"))
    bring(reader, data)
    before = list(reader.ratings.values()), list(reader.statuses.values())
    assert results(bring(reader, data)) == ["unchanged", "waiting"]
    assert (list(reader.ratings.values()), list(reader.statuses.values())) == before
    assert KeptRow.objects.count() == 1


def test_what_the_reader_said_since_is_not_overwritten(reader):
    for book in books("Ash", "Birch", "Cedar"):
        rate(reader, book, 2)
    data = goodreads(
        row("Ash", "Ann Lee", 5, read="2021/03/04"),
        row("Birch", "Ann Lee", 5),
        row("Cedar", "Ann Lee", 0, shelf="to-read"),
    )
    report = bring(reader, data)
    assert results(report) == ["newer"] * 3
    assert [line.remark for line in report.lines] == [
        *["It keeps its rating of 2, as you chose here."] * 2,
        "You have rated it since.",
    ]
    assert set(stars_of(reader).values()) == {2}
    assert "Cedar" not in statuses_of(reader)


def test_a_later_export_updates_an_earlier_one(reader):
    books("Ash", "Birch")
    bring(reader, goodreads(row("Ash", "Ann Lee", 0, shelf="to-read"), row("Birch", "Ann Lee", 2)))
    later = goodreads(row("Ash", "Ann Lee", 0), row("Birch", "Ann Lee", 3))
    assert results(bring(reader, later)) == ["updated", "updated"]
    assert (statuses_of(reader)["Ash"], stars_of(reader)) == ("read", {"Birch": 3})


@pytest.mark.parametrize(
    ("first", "then", "stars", "status"),
    [
        ({"stars": 0, "shelf": "did-not-finish"}, {"stars": 5}, 5, "read"),
        ({"stars": 0, "shelf": "did-not-finish"}, {"stars": 5, "read": "2019/03/04"}, 5, "read"),
        ({"read": "2021/03/04"}, {"shelf": "currently-reading"}, 4, "reading"),
        ({"read": "2021/03/04"}, {"stars": 0, "shelf": "currently-reading"}, 4, "reading"),
        ({"read": "2021/03/04"}, {"stars": 2}, 2, "read"),
    ],
)
def test_a_change_needs_no_date_of_its_own(reader, emma, first, then, stars, status):
    bring(reader, goodreads(row("Emma", "Jane Austen", **first)))
    later = goodreads(row("Emma", "Jane Austen", **then))
    assert results(bring(reader, later)) == ["updated"]
    assert (stars_of(reader), statuses_of(reader)) == ({"Emma": stars}, {"Emma": status})
    assert results(bring(reader, later)) == ["unchanged"]


def test_an_older_export_undoes_nothing_and_the_report_says_why(reader):
    books("Ash", "Birch", "Cedar")
    old = [row("Ash", "Ann Lee", 0, shelf="currently-reading"), row("Birch", "Ann Lee", 2)]
    new = [row("Ash", "Ann Lee", 0, read="2021/03/04"), row("Birch", "Ann Lee", 5)]
    bring(reader, goodreads(*new, row("Cedar", "Ann Lee", added="2022/01/01")))
    for _ in range(2):
        assert [(line.result, line.remark) for line in bring(reader, goodreads(*old)).lines] == [
            ("newer", "It stays on “Read”, from an export with a later date."),
            ("newer", "It keeps its rating of 5, from an export with a later date."),
        ]


def test_between_sites_the_later_date_stands(reader, emma):
    bring(reader, goodreads(row("Emma", "Jane Austen", 0, read="2023/03/04")))
    wanted = {"Title": "Emma", "Authors": "Jane Austen", "Read Status": "to-read"}
    bring(reader, table(STORYGRAPH, [wanted | {"Date Added": "2021/01/20"}]))
    assert statuses_of(reader) == {"Emma": "read"}


def test_what_the_reader_removed_stays_removed_until_the_export_changes(reader):
    ash, birch = books("Ash", "Birch")
    data = goodreads(row("Ash", "Ann Lee", 4), row("Birch", "Ann Lee", 0, shelf="to-read"))
    bring(reader, data)
    clear_rating(reader=reader, book_id=ash.pk)
    clear_status(reader=reader, book_id=birch.pk)
    for _ in range(2):
        assert [(line.result, line.remark) for line in bring(reader, data).lines] == [
            ("newer", "You removed this rating here."),
            ("newer", "You have taken it off that shelf here."),
        ]
    assert (stars_of(reader), statuses_of(reader)) == ({}, {"Ash": "read"})
    bring(reader, goodreads(row("Ash", "Ann Lee", 5), row("Birch", "Ann Lee", 0)))
    assert (stars_of(reader), statuses_of(reader)) == ({"Ash": 5}, {"Ash": "read", "Birch": "read"})


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"name,price\nEmma,3\n", "no column for a title"),
        (b"title,author\nEmma,Jane Austen\n", "no column for a rating or a shelf"),
        (goodreads(), "no books"),
        (goodreads(row("Emma", "Jane Austen", read="01/02/2024")), "Line 2: .*day or its month"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_refused_with_the_cause(reader, emma, data, cause):
    with pytest.raises(Refusal, match=cause):
        bring(reader, data)
    assert stars_of(reader) == {}


def test_limits(reader, emma, monkeypatch):
    monkeypatch.setattr(reading, "MAX_ROWS", 2)
    monkeypatch.setattr(kept_rows, "MAX_ROWS", 2)
    ash, birch, cedar = (row(title, "Ann Lee") for title in ("Ash", "Birch", "Cedar"))
    with pytest.raises(Refusal, match="more than 2 rows"):
        bring(reader, goodreads(ash, birch, cedar))
    bring(reader, goodreads(ash, birch))
    with pytest.raises(Refusal, match="can wait"):
        bring(reader, goodreads(cedar, row("Emma", "Jane Austen")))
    assert stars_of(reader) == {}
    with pytest.raises(Refusal, match="over 20 MB"):
        bring(reader, b" " * (reading.MAX_BYTES + 1))


def test_queries_do_not_grow_with_rows(reader):
    titles = [f"Tale {number}" for number in range(60)]
    books(*titles[:40])
    with CaptureQueriesContext(connection) as queries:
        report = bring(reader, goodreads(*(row(title, "Ann Lee") for title in titles)))
    assert results(report).count("added") == 40
    assert len(queries) < 55


@pytest.mark.parametrize("stars", [0, 5])
def test_unfinished_books_are_neither_offered_nor_taken_for_a_liking(reader, stars):
    shop = make_small_shop(readers_per_genre=4)
    begun = shop.fantasy[:4]
    shelves = ("did-not-finish", "currently-reading") * 2
    rows = [row(b.title, b.byline, stars, shelf=s) for b, s in zip(begun, shelves, strict=True)]
    assert results(bring(reader, goodreads(*rows))) == ["added"] * 4
    items = Shelves(Viewer.of_reader(reader)).get(ShelfKey(ShelfKind.FOR_YOU), 40).items
    offered = {item.book.id for item in items}
    reasons = {item.reason.book.id for item in items if item.reason.book}
    assert len(offered) == 28
    assert (offered | reasons).isdisjoint(book.pk for book in begun)


def test_stars_for_an_unfinished_book_are_kept_and_count_once_it_is_read(reader, emma):
    def stars_counted():
        return [s for s in Viewer.of_reader(reader).history.activity.stars.tolist() if s > 0]

    make_book("Ulysses", authors=["James Joyce"])
    liked = row("Emma", "Jane Austen", 5, shelf="currently-reading")
    report = bring(reader, goodreads(liked, row("Ulysses", "James Joyce", 1, shelf="dnf")))
    assert "once you mark it as read" in report.lines[0].remark
    assert (stars_of(reader), stars_counted()) == ({"Emma": 5, "Ulysses": 1}, [1])
    set_status(reader=reader, book_id=emma.pk, status="read", source=Source.SITE)
    assert sorted(stars_counted()) == [1, 5]
