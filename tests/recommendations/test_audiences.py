"""Whom books are for: from genres, by inference, and what that does to shelves."""

import random

import numpy as np
import pytest
from django.utils import timezone

from bookstore.catalog.filters import Filters
from bookstore.catalog.genre_audiences import audience_of_genres
from bookstore.catalog.importing.bisac import bisac_genres
from bookstore.catalog.models import Book
from bookstore.catalog.refresh import refresh_books
from bookstore.core.models import Revision
from recommendations import audiences
from recommendations.models import LiveModel, SimilarOverride
from recommendations.shelves import ShelfKey, ShelfKind, Shelves, Viewer, catalogue
from tests.api.clients import Api
from tests.factories import make_book, make_reader
from tests.shops import build_model

PICTURE_BOOK = (
    "Little Bear cannot sleep, so his mother reads him a bedtime story. Children will love the "
    "rhymes and the bright illustrations in this picture book."
)
THRILLER = (
    "A detective whose marriage has failed investigates the brutal murder of a banker's wife, in "
    "a novel of political corruption and betrayal."
)
EROTIC = (
    "He is a dominant billionaire, and she cannot resist his dark sexual desires. A sexy, erotic "
    "romance of passion, submission and pleasure. Warning: explicit sex, for mature readers."
)


def stored(book):
    book.refresh_from_db()
    return book.audience, book.audience_source


def offered(viewer, kind, subject=0, **filters):
    items = Shelves(viewer, Filters(**filters)).get(ShelfKey(kind, subject), 20).items
    return {item.book.title for item in items}


def aged(years):
    return Viewer.of_reader(make_reader(birth_year=timezone.localdate().year - years))


@pytest.mark.parametrize(
    ("audience", "genres"),
    [
        ("0-8", "Picture Books|Children's; Board books|Ages 3-5|Kids > Early Readers|Bilderbuch"),
        ("9-12", "Children’s|CHILDRENS FICTION|Fantasy; Kids|Middle-Grade|Kids 9-12|Kinderbücher"),
        ("9-12", "Juvenile fiction|Science for Kids|Children's; Young Adult|児童書"),
        ("teen", "YA|YA Fantasy|Children's / Teenage fiction|Ages 14+"),
        ("adult", "Erotica|Young Adult; Erotic Romance|New Adult|Adult Non-Fiction|Érotique"),
        ("", "Fantasy|Children's Health|Parenting / Teenagers|Child Psychology|War 1914-18"),
        ("", "Young Adult; Children's"),
        ("", "Children's & Young Adult|Kids & Teens|Jeunesse|Adult Education|Kidnapping|823"),
        ("", "Children of immigrants|Teenage pregnancy|Juvenile delinquency"),
    ],
)
def test_genres_as_shops_name_them(audience, genres):
    for names in genres.split("|"):
        assert audience_of_genres(names.split("; ")) == audience, names


def test_erotic_subjects_are_shelved_as_erotica():
    for subject in (
        "FIC005000",
        "FIC027010",
        "FICTION / Romance / Erotic",
        "FICTION / Erotica / General",
    ):
        assert "Erotica" in bisac_genres(subject)


def test_an_audience_follows_the_genres_unless_a_surer_source_gave_it(db):
    short = make_book(genres=["Children's"], editions=[{"pages": 32}])
    filed = make_book(genres=["Children's"], audience="teen", audience_source="file")
    assert (stored(short), stored(filed)) == (("0-8", "genres"), ("teen", "file"))
    short.genre_links.all().delete()
    refresh_books([short.pk])
    assert stored(short) == ("", "")


def test_a_bare_shop_infers_audiences_from_words_lengths_and_authors(db):
    def book(title, description="", pages=None, **fields):
        return make_book(title, description=description, editions=[{"pages": pages}], **fields)

    bear = book("Bear", PICTURE_BOOK, 32, authors=["Ann"])
    for number in range(3):
        book(f"Bear {number}", authors=["Ann"], audience="0-8", audience_source="file")
    anns, strangers = book("The Door", authors=["Ann"]), book("The Door", authors=["Bob"])
    thriller, erotic = book("Debts", THRILLER, 400), book("His", EROTIC, 300)
    chosen = book("Sleep", PICTURE_BOOK, 32, audience="adult", audience_source="staff")
    build_model()
    assert stored(bear) == ("0-8", "inferred")
    assert stored(anns)[0] in ("0-8", "9-12")
    assert stored(strangers) == ("", "")
    assert stored(thriller) == stored(erotic) == ("adult", "inferred")
    assert list(Book.objects.filter(erotica=True)) == [erotic]
    assert stored(chosen) == ("adult", "staff")
    # Its own writes call for no further rebuild.
    assert LiveModel.load().version.catalogue_revision == Revision.current()["catalogue"]


def test_a_doubtful_chance_needs_a_whole_blurb_for_erotica_and_is_not_for_a_child(db, monkeypatch):
    brief, whole, between = (make_book(description="Word. " * n) for n in (20, 60, 60))
    found = np.array([[0, 0, 1, 0.1], [0, 0, 1, 0.1], [0.55, 0, 0.05, 0]])
    monkeypatch.setattr(audiences, "chances", lambda *_: found)
    build_model()
    assert list(Book.objects.filter(erotica=True)) == [whole]
    assert (stored(brief), stored(between)) == (("adult", "inferred"), ("teen", "inferred"))


def test_a_choice_that_staff_make_during_inference_stands(db, monkeypatch):
    book, real = make_book(description=PICTURE_BOOK, editions=[{"pages": 32}]), audiences.chances

    def slowly(*inputs):
        Book.objects.update(audience="adult", audience_source="staff")
        refresh_books([book.pk])
        return real(*inputs)

    monkeypatch.setattr(audiences, "chances", slowly)
    build_model()
    assert stored(book) == ("adult", "staff")
    assert LiveModel.load().version.catalogue_revision != Revision.current()["catalogue"]


def test_a_shop_in_another_language_teaches_by_its_own_labels(db):
    words = {
        "9-12": "hase ferien schule pony freunde abenteuer lustig oma zauber drachen",
        "adult": "mord kommissar ehe krieg schuld roman politik leiche verrat macht",
    }
    draw = random.Random(0)

    def book(kind, **fields):
        return make_book(
            "Buch", description=" ".join(draw.sample(words[kind].split(), 7)), **fields
        )

    unlabelled = [book("9-12"), book("adult")]
    build_model()
    assert [stored(each)[0] for each in unlabelled] in (["", ""], ["adult", "adult"])
    for kind in [*words] * 25:
        book(kind, audience=kind, audience_source="file")
    build_model()
    assert [stored(each)[0] for each in unlabelled] in (["9-12", "adult"], ["0-8", "adult"])


@pytest.fixture(params=["model", "no model"])
def shop(db, request):
    """A book for each audience, with that as its title."""
    books = {
        name: make_book(
            name,
            genres=["Sea"],
            keywords=["erotica" if name == "spicy" else "sea"],
            audience={"spicy": "9-12", "unknown": "", "seed": "9-12"}.get(name, name),
            audience_source="" if name == "unknown" else "file",
        )
        for name in ("seed", "0-8", "9-12", "teen", "adult", "spicy", "unknown")
    }
    if request.param == "model":
        build_model()
    return books


def test_each_age_is_offered_its_own_and_finds_everything(shop, client, settings, tmp_path):
    settings.API_CALLS_FILE = tmp_path / "calls.sqlite3"
    children = {"seed", "0-8", "9-12"}
    # In the year that they turn 13 or 18, their birthday may be still to come.
    for years, books in {13: children, 14: {*shop} - {"spicy"}, 19: {*shop}}.items():
        assert offered(aged(years), ShelfKind.FOR_YOU) == books
        shelf = Api().read(f"/shelves/popular/?age={years - 1}")
        assert {item["book"]["title"] for item in shelf["results"]} == books
    assert "spicy" not in offered(aged(18), ShelfKind.POPULAR)
    assert offered(aged(40), ShelfKind.POPULAR, age=0) == children

    child = make_reader("kit", birth_year=timezone.localdate().year - 9)
    client.force_login(child.user)
    adult = shop["adult"].get_absolute_url()
    for address in ("/", "/welcome/books/", "/shelves/popular/", shop["teen"].get_absolute_url()):
        page = client.get(address).text
        assert shop["0-8"].get_absolute_url() in page
        assert adult not in page
    for address in ("/browse/", "/browse/?sort=for-me", "/search/?q=adult"):
        assert adult in client.get(address, follow=True).text


def test_a_childrens_book_has_childrens_books_beside_it(shop, monkeypatch):
    def beside(name):
        return offered(Viewer.visitor(), ShelfKind.SIMILAR, shop[name].pk)

    assert beside("seed") == {"0-8", "9-12"}
    assert {"adult", "0-8"} <= beside("teen")
    for name in ("adult", "teen"):
        SimilarOverride.objects.create(book=shop["seed"], other=shop[name])
    Revision.bump(Revision.Topic.DISPLAY)
    assert beside("seed") == {"0-8", "9-12", "teen"}

    monkeypatch.setattr(catalogue, "FEWEST_YOUNG", 3)
    Book.objects.filter(title="unknown").update(audience_source="inferred")
    refresh_books([shop["unknown"].pk])
    assert beside("unknown") == {"seed", "0-8", "9-12", "teen"}


def test_a_childrens_series_may_grow_up_but_not_into_adult_books(db):
    volumes = [
        make_book(series="School", volume=volume, audience=audience, audience_source="file").pk
        for volume, audience in enumerate(["9-12", "teen", "adult"], start=1)
    ]
    assert Shelves(Viewer.visitor()).listed_with(volumes[0], volumes) == volumes[:2]
    assert Shelves(aged(9)).listed_with(volumes[0], volumes) == volumes[:1]
