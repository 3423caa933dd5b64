"""What is read out of a wish, and which books answer it."""

from dataclasses import asdict
from decimal import Decimal

import pytest

from bookstore.catalog.filters import Filters
from bookstore.core.jobs import run_now
from recommendations.building import add_new_books
from recommendations.engine.wish import MOODS
from recommendations.shelves import ShelfKey, ShelfKind, Shelves, Viewer
from recommendations.text.vectors import embed_books
from recommendations.wishes import read_wish
from tests.api.clients import Api
from tests.factories import make_book, make_reader, rate
from tests.shops import build_model, make_small_shop

pytestmark = pytest.mark.django_db

BOOKS = {
    "Matilda": ("Roald Dahl", "9-12", "A clever girl outwits her cruel headmistress at school."),
    "Term Time": ("Ann Ash", "9-12", "A clever girl's hilarious year at school."),
    "Sums": ("Bo Birch", "9-12", "A clever girl at school learns to divide."),
    "Giggle": ("Cy Cedar", "0-8", "A funny duck."),
    "Staff Room": ("Di Dean", "adult", "A funny affair between teachers at a school."),
    "Horses": ("Ed Elm", "adult", "Poems about lighthouses."),
    "Salt and Stone": ("Flo Fir", "adult", "Witches keep a café by the sea."),
    "Hex": ("Flo Fir", "adult", "A witch hunts a vampire."),
    "Red Dust": ("Gil Gum", "adult", "Astronauts are stranded on Mars when their rocket fails."),
}


@pytest.fixture
def books():
    return {
        title: make_book(title, public_id=title, authors=[author], audience=band, description=blurb)
        for title, (author, band, blurb) in BOOKS.items()
    }


def answer(words, viewer=None, **more):
    asked = read_wish(words, **more)
    shelves = Shelves(viewer or Viewer.visitor(), asked.filters, wish=asked.wish)
    shelf = shelves.get(ShelfKey(ShelfKind.DISCOVER), 10)
    return {item.book.title: item.reason.text for item in shelf.items}


def test_ages_lengths_and_prices_become_filters():
    asked = read_wish("a short mystery")
    assert (asked.filters, asked.understood[0].name) == (Filters(), "ignored")
    make_book(editions=[{"pages": 100, "price": 5}])
    for words, expected in {
        "dragons for a ten-year-old": {"age": 10},
        "My 7 year old loves diggers": {"age": 7},
        "for a bright 8yo": {"age": 8},
        "pirates, ages 9-12": {"age": 9},
        "my daughter is six": {"age": 6},
        "a SHORT mystery for teenagers": {"age": 15, "length": "short"},
        "a long novel under £12.50": {"length": "long", "max_price": Decimal("12.50")},
        "ghosts, not too long": {"pages_to": 499},
        "under 200 pages": {"pages_to": 200},
        "YA dystopia": {"age": 15},
        "middle-grade ghosts": {"age": 10},
        "about a young adult in Paris": {},
        "about a ten-year-old spy": {},
        "a 100-year-old man": {},
        "orphaned at age 9": {},
        "for a f\u0130ve year old": {},
        "short stories": {},
        "a short history of salt": {},
        "the long way home": {},
        "bringing up children": {},
    }.items():
        asked = read_wish(words)
        assert asdict(asked.filters) == asdict(Filters(**expected)), words
        assert {each.name for each in asked.understood} == expected.keys()
        for each in asked.understood:
            assert getattr(read_wish(each.q_without).filters, each.name) is None, words
    asked = read_wish("for a ten-year-old", Filters(age=4))
    assert (asked.filters.age, asked.understood) == (4, [])


def test_books_are_named_in_the_words(books):
    for words, titles in {
        "something like Matilda, but funnier": ["Matilda"],
        "like mathilda": ["Matilda"],
        "similar to “Salt and Stone” but darker": ["Salt and Stone"],
        "I loved Hex by Flo Fir, Sums and Red Dust": ["Hex", "Sums", "Red Dust"],
        "for fans of Flo Fir": ["Hex", "Salt and Stone"],
        "like Matilda, Hex, Sums, Giggle, Horses and Red Dust": [
            *("Matilda", "Hex", "Sums", "Giggle", "Horses")
        ],
        "Red Dust, but funnier": ["Red Dust"],
        "Salt and Stone meets Hex": ["Salt and Stone", "Hex"],
        "Horses but no ponies": [],
        "I like horses": [],
        "like red wine": [],
        "like ...": [],
    }.items():
        assert {*read_wish(words).wish.like} == {books[title].pk for title in titles}, words
    make_book("Withdrawn", hidden=True)
    assert read_wish("like Withdrawn").understood == []


@pytest.mark.parametrize("has_model", [True, False])
def test_words_alone_find_books_and_the_reasons_are_true(books, has_model):
    make_book("Moor", genres=["Science Fiction"])
    make_book("Cells", genres=["Science"])
    if has_model:
        build_model()
    assert answer("a lighthouse") == {"Horses": "Matches “lighthouse”"}
    assert answer("witches").keys() == {"Hex", "Salt and Stone"}
    assert answer("witches, no vampires") == {"Salt and Stone": "Matches “witches”"}
    assert "Hex" not in answer("no vampires")
    assert answer("funny, but not too funny") == answer("funny") != {}
    assert answer("sci-fi") == {"Moor": "From our Science Fiction shelves"}
    assert answer("by flo fir") == dict.fromkeys(["Hex", "Salt and Stone"], "More by Flo Fir")
    assert read_wish("a life of Flo Fir").wish.by == ()
    assert answer("a present for my dad who likes rockets").keys() == {"Red Dust"}
    assert answer("xyzzy") == answer("9780000000002") == {}
    assert answer("for a ten-year-old", moods=["funny"]) == {
        "Term Time": "Matches “hilarious”",
        "Giggle": "Matches “funny”",
    }
    assert next(iter(answer("funny, for a toddler"))) == "Giggle"
    picks = answer("something like Matilda, but funnier, for a ten-year-old")
    assert next(iter(picks)) == "Term Time"
    assert not picks.keys() & {"Matilda", "Staff Room"}


def test_a_short_book_is_an_adults_unless_a_child_is_named():
    short = {"editions": [{"pages": 60}]}
    make_book("Sad Bear", audience="0-8", description="A bear is sad.", **short)
    make_book("Winter", audience="adult", description="A widow's sad year.", **short)
    build_model()
    assert list(answer("a short sad book")) == list(answer("short")) == ["Winter", "Sad Bear"]
    assert list(answer("a short sad book for a baby")) == ["Sad Bear"]


def test_a_series_brings_neither_its_sequels_nor_books_about_it():
    tale = {"authors": ["Ann Ash"], "description": "Wizards at school."}
    first, *_ = (make_book(f"Part {n}", series="Owl Hall", volume=n, **tale) for n in (1, 2, 3))
    make_book("The Owl Hall Cookbook", **tale)
    make_book("Broomsticks", **tale)
    build_model()
    assert read_wish("like Owl Hall").wish.like == (first.pk,)
    assert answer("like Owl Hall").keys() == {"Broomsticks"}


def test_a_book_added_to_a_model_is_found_by_words_that_it_did_not_know(books):
    build_model()
    make_book("Ice", description="A witch befriends penguins.")
    run_now(add_new_books)
    assert answer("penguin").keys() == {"Ice"}
    assert answer("witch").keys() == {"Ice", "Hex", "Salt and Stone"}


def test_words_are_stemmed_in_the_shops_language():
    make_book("Flug", language="de", description="Zwei Drachen über den Häusern.")
    make_book("Brot", language="de", description="Backen im Café.")
    build_model()
    assert answer("Haus").keys() == {"Flug"}
    assert answer("cafe").keys() == {"Brot"}


def test_the_text_model_finds_a_book_that_shares_no_word(books, settings):
    settings.TEXT_MODEL = "Xenova/all-MiniLM-L6-v2"
    run_now(embed_books)
    build_model()
    picks = answer("space travel")
    assert next(iter(picks.items())) == ("Red Dust", "Close in subject to what you asked for")
    assert "Giggle" not in picks
    make_book("Orbit", description="A cosmonaut circles the moon in a failing capsule.")
    run_now(embed_books)
    run_now(add_new_books)
    assert "Orbit" in answer("space travel")
    settings.TEXT_MODEL = ""
    assert answer("space travel") == {}
    assert answer("rockets").keys() == {"Red Dust"}


def test_taste_breaks_ties_and_the_readers_rules_hold():
    shop = make_small_shop(books_per_genre=8, readers_per_genre=4, model=False)
    for genre in ("Fantasy", "Romance"):
        make_book(genre, authors=[f"{genre} Writer 0"], genres=[genre], description="A voyage.")
    build_model()
    for genre, liked in (("Fantasy", shop.fantasy), ("Romance", shop.romance)):
        reader = make_reader(external_id=genre)
        rate(reader, liked[0])
        assert next(iter(answer("voyage", Viewer.of_reader(reader)))) == genre
        assert liked[0].title not in answer("wizard duke", Viewer.of_reader(reader))


def test_the_api_answers_as_other_shelves_do_and_says_what_it_understood(books):
    build_model()
    api = Api()
    shelf = api.read("/discover/?q=school+for+a+ten-year-old&like=Matilda&mood=funny&limit=1")
    assert (shelf["shelf"], shelf["results"][0]["book"]["id"]) == ("discover", "Term Time")
    assert shelf["results"][0]["reason"]["text"] == (
        "Similar in subject to Matilda; matches “hilarious”, “school”"
    )
    assert shelf["understood"] == [
        {"name": "age", "value": "10", "label": "For age 10", "q_without": "school"}
    ]
    later = api.read(shelf["next"].partition("/api/v1")[2])
    assert later["results"][0]["book"]["id"] == "Sums"
    click = {"recommendation_id": shelf["recommendation_id"]}
    assert api.post("/clicks/", click).status_code == 204
    for query in ("like=nothing", "like=Hex&" * 6, "mood=sad", f"q={'a' * 301}", "strategy=item"):
        assert api.get(f"/discover/?{query}").status_code == 400, query
    for mood in MOODS:
        assert api.get(f"/discover/?mood={mood}").status_code == 200
