"""What an import makes of authors, roles and series, and what reaches the recommendations."""

from importlib import import_module

import pytest
from django.apps import apps
from django.core.management import call_command

from bookstore.catalog.importing.records import BookRecord as R
from bookstore.catalog.importing.upsert import Plan
from bookstore.catalog.models import Author, Book, Credit, Series
from bookstore.catalog.tastes import authors_to_recommend_by
from bookstore.readers.preferences import set_muted
from bookstore.staff.merging.lookalikes import series_pairs
from bookstore.staff.merging.merges import merge_series
from bookstore.storefront.addresses import series_path
from tests.factories import make_book, make_reader, rate
from tests.importing.samples import isbn
from tests.importing.test_book_upsert import upsert

pytestmark = pytest.mark.django_db
ANN = ["Ann Lee"]


def runs():
    return {
        s.name: "".join(sorted(b.title[0] for b in s.books.all())) for s in Series.objects.all()
    }


@pytest.mark.parametrize("with_isbns", [True, False])
def test_books_in_doubt_are_kept_apart(with_isbns):
    rows = [
        *((title, "Ann Lee") for title in ["Maths", "Maths (Workbook)", "Maths (Red)", "Má", "Mà"]),
        *(("Diary", name) for name in ["Tom Ash Jr.", "Tom Ash Sr.", "Lê Thúy", "Lê Thủy"]),
    ]
    upsert(
        *(
            R(title=title, authors=[author], isbn=isbn(n) if with_isbns else "")
            for n, (title, author) in enumerate(rows)
        )
    )
    assert sorted(Book.objects.values_list("title", "byline")) == sorted(rows)


def test_a_vague_row_is_no_bridge_between_two_books():
    names = ["J. Smith", "John Smith", "Jane Smith"]
    upsert(*(R(title="Poems", authors=[name], isbn=isbn(n)) for n, name in enumerate(names)))
    assert sorted(book.editions.count() for book in Book.objects.all()) == [1, 2]


def test_two_anthologies_are_not_one_book_by_various():
    upsert(*(R(title="Stories", authors=["Various"], isbn=isbn(n)) for n in (1, 2)))
    assert Book.objects.count() == 2


def test_a_row_that_was_once_merged_by_mistake_is_pointed_out():
    make_book("Maths (Pupil's Book)", authors=ANN, editions=[{"isbn": isbn(n)} for n in (1, 2)])
    titles, warned = ["Maths (Pupil's Book)", "Maths (Workbook)"], {}
    records = [R(title=title, authors=ANN, isbn=isbn(n)) for n, title in enumerate(titles, 1)]
    assert not Plan(records, warn=warned.__setitem__).unsaved
    assert list(warned) == [1]
    assert "Split off an edition" in warned[1]


def test_a_role_is_kept_shown_and_not_erased_by_a_file_without_roles(client):
    upsert(R(book_id="1", title="Odes", authors=["Ann Lee", "Bo Park"]))
    upsert(R(title="Odes", authors=["Ann Lee", "Bo Park (Translator)"]))
    assert upsert(R(book_id="1", authors=["Ann Lee", "Bo Park"]))[0].result == "unchanged"
    book = Book.objects.get()
    assert book.byline == "Ann Lee"
    assert list(Credit.objects.values_list("role", flat=True)) == ["author", "translator"]
    assert "</a> (translator)" in client.get(book.get_absolute_url()).text


@pytest.mark.parametrize(
    ("halves", "name"),
    [
        (["Ruiz Soto", "Elena"], "Elena Ruiz Soto"),
        (["Lewis", "C. S. (Clive Staples)"], "C. S. Lewis"),
    ],
)
def test_importing_again_mends_an_author_who_was_stored_as_two(halves, name):
    make_book("Odes", authors=halves)
    upsert(R(title="Odes", authors=[name]))
    assert list(Credit.objects.values_list("author__name", flat=True)) == [name]


def test_only_real_authors_are_recommended_by():
    credits = {
        "A": (["Bo Park (Illustrator)", "Ann Lee", "Cy Ng"], ["Ann Lee", "Cy Ng"]),
        "B": (["Cy Ng", "Di Fox"], ["Cy Ng"]),  # Di Fox comes first on no book.
        "C": (["Anonymous", "Di Fox"], []),
        "D": (["Various", "Ed Ash (Editor)"], ["Ed Ash"]),
        "E": (["Bo Park", "Ed Ash (Editor)", "Ann Lee (Translator)"], ["Bo Park"]),
        "F": (["VV. AA."], []),
        "G": (["Cy Ng", "Flo Ray", "Di Fox (Illustrator)"], ["Cy Ng", "Flo Ray"]),
    }
    upsert(*(R(title=title, authors=given) for title, (given, _) in credits.items()))
    names = dict(Author.objects.values_list("pk", "name"))
    for books in (Book.objects.all(), Book.objects.filter(title="A")):
        found = authors_to_recommend_by(books)
        for book in books:
            assert [names[pk] for pk in found.get(book.pk, ())] == credits[book.title][1]


SERIES = [
    ("A", "Tides", 1),
    ("B", "The Tides", 2),
    ("C", "Tides Series", 3),
    ("D", "Tides Trilogy", 4),
    ("E", "Tides: The Manga", 5),
    ("F", "Sailor's Guide to the Sea", 1),
    ("G", "Sailor's Guide", 2),
    ("H", "Sailor's Guide to the Sea", 3),
    ("I", "Heirs of Tides", 5),
]
JOINED = {
    "Tides": "ABCD",
    "Tides: The Manga": "E",
    "Sailor's Guide to the Sea": "FGH",
    "Heirs of Tides": "I",
}


@pytest.mark.parametrize("at_once", [True, False])
def test_one_authors_names_for_a_series_are_joined(at_once):
    records = [R(title=t, authors=ANN, series=name, volume=n) for t, name, n in SERIES]
    for batch in [records] if at_once else [[record] for record in records]:
        upsert(*batch)
    assert runs() == JOINED


def test_the_upgrade_joins_and_finds_stored_series(client):
    for title, name, volume in SERIES:
        make_book(title, authors=ANN, series=name, volume=volume)
    make_book("Tides, Band 6", authors=ANN)
    make_book("Z", authors=["Bo Park"], series="TIDES", volume=1)
    former = Series.objects.get(name="Sailor's Guide")

    import_module("bookstore.catalog.migrations.0005_join_split_series").read_again(apps, None)

    assert runs() == JOINED | {"Tides": "ABCDT", "TIDES": "Z"}
    assert "to the sea 2" in Book.objects.get(title="G").search_text
    page = client.get(series_path(former.pk, former.slug), follow=True)
    assert page.context["series"].name == "Sailor's Guide to the Sea"


def test_staff_merge_a_doubtful_series_and_imports_leave_it_merged():
    records = [
        R(title="A (Kurt Berg, #1)", authors=ANN),
        R(title="B (Berg, #2)", authors=ANN),
    ]
    upsert(*records)
    survivor, loser = Series.objects.order_by("-name")
    assert [sorted(pair[:2]) for pair in series_pairs()] == [sorted([survivor.pk, loser.pk])]
    merge_series(loser=loser, survivor=survivor)
    upsert(*records, R(title="C (Berg, #3)", authors=ANN))
    assert runs() == {"Kurt Berg": "ABC"}


@pytest.mark.parametrize("coded", [True, False])
def test_each_of_many_editions_is_found_again(coded):
    def rows(price):
        codes = (isbn(n) if coded else "" for n in range(40))
        return [
            R(title="Emma", authors=ANN, isbn=c, pages=n + 1, price=price)
            for n, c in enumerate(codes)
        ]

    upsert(*rows(None))
    upsert(*rows(5))
    editions = Book.objects.get().editions.values_list("pages", "price")
    assert list(editions) == [(n + 1, 5) for n in range(40)]


def test_a_translator_is_no_taste_and_no_reason_but_can_be_muted(client):
    credits = [[*ANN, "Bo Park (Translator)"], ["Anonymous", "Bo Park (Translator)"], ["Anonymous"]]
    upsert(
        *(R(title=f"{n} {k}", authors=c) for n, c in zip("ABC", credits, strict=True) for k in "12")
    )
    reader = make_reader("ann")
    for title in ("A 1", "B 1", "C 1"):
        rate(reader, Book.objects.get(title=title))
    call_command("rebuild", verbosity=0)
    client.force_login(reader.user)

    def shelf():
        return client.get("/api/v1/me/recommendations/").json()["results"]

    assert [share.name for share in client.get("/my/taste/").context["authors"]] == ANN
    reasons = str([item["reason"] for item in shelf()])
    assert len(shelf()) == 3
    assert "Bo Park" not in reasons
    assert "Anonymous" not in reasons
    set_muted(reader=reader, subject=Author.objects.get(name="Bo Park"), muted=True)
    assert [item["book"]["title"] for item in shelf()] == ["C 2"]
