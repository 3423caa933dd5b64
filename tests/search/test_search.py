import io

import pytest

from bookstore.catalog.browse import Sort
from bookstore.catalog.filters import Filters
from bookstore.catalog.importing.files import BOOKS as BOOKS_FILE
from bookstore.catalog.models import Book
from bookstore.catalog.refresh import refresh_books
from bookstore.catalog.search import did_you_mean, search_books
from tests.factories import make_book, make_reader, rate

pytestmark = pytest.mark.django_db

STONE = "Harry Potter and the Philosopher’s Stone"
BOOKS = {
    STONE: {"authors": ["J.K. Rowling"], "series": "Harry Potter"},
    "Mary Porter": {},
    "Jane Eyre": {"authors": ["Charlotte Brontë"], "editions": [{"isbn": "9780141441146"}]},
    "Children of Dune": {"authors": ["Frank Herbert"], "rating_count": 40, "year": 1976},
    "Dune": {"authors": ["Frank Herbert"], "rating_count": 10, "year": 1965},
    "June": {"year": 2016},
    "Mort": {"authors": ["Terry Pratchett"], "series": "Discworld"},
    "The Amazing Spider-Man": {},
    "1984": {},
    "Мастер и Маргарита": {"authors": ["Михаил Булгаков"]},
    "الخِيميائي": {"authors": ["باولو كويلو"]},
    "ノルウェイの森": {"authors": ["村上 春樹"]},
    "ハリー・ポッターと賢者の石": {},
    "ความสุขของกะทิ": {},
}


@pytest.fixture
def books():
    return {title: make_book(title, **fields) for title, fields in BOOKS.items()}


def titles(query, *filters, **options):
    ids = search_books(query, *filters, **options).ids
    return [Book.objects.get(pk=pk).title for pk in ids]


def test_each_way_of_asking_puts_the_book_first(books):
    expected = {
        "Jane Eyre": ["bronte", "BRONTË", "jane e", "eyre jane", "0141441143", "978-0-14-144114-6"],
        STONE: ["hary poter", "philosophers", "jk rowling", "j. k. rowling", "harry philsop"],
        "Dune": ["dune", "the dune by frank herbert", "dnue", "dune 1"],
        "Mort": [
            "discworld",
            "disc world",
            "mort disc world",
            "pratchet",
            "rpatchett",
            "pratchtet mort",
        ],
        "The Amazing Spider-Man": ["spiderman", "spider man"],
        "1984": ["1984"],
        "Мастер и Маргарита": ["маргарита", "БУЛГАКОВ", "маргорита"],
        "الخِيميائي": ["الخيميائي", "خيميائى"],
        "ノルウェイの森": ["森", "ウェイ", "のるうぇい", "村上春樹", "村上 森", "ﾉﾙｳｪｲ"],
        "ハリー・ポッターと賢者の石": ["ハリーポッター", "賢者"],
        "ความสุขของกะทิ": ["กะทิ"],
    }
    asked = {query: [title] for title, queries in expected.items() for query in queries}
    assert {query: titles(query)[:1] for query in asked} == asked


def test_what_matches_nothing_finds_nothing(books):
    queries = ["", "  ", "%", "_", "\x00", "'; --", "1985", "zzzz", "9780306406157", "x" * 9999]
    assert [query for query in queries if search_books(query).total] == []


def test_an_empty_shop_can_be_searched():
    assert search_books("dune") == ([], 0, None)


def test_a_word_spelt_right_brings_no_near_misses(books):
    assert titles("dune") == ["Dune", "Children of Dune"]
    assert titles("dune", Filters(year_from=2000)) == []


def test_the_better_known_of_equal_matches_comes_first(books):
    assert titles("herbert") == ["Children of Dune", "Dune"]
    assert titles("herbert", sort=Sort.OLDEST) == ["Dune", "Children of Dune"]


def test_new_ratings_change_the_order():
    make_book("Tide One")
    second = make_book("Tide Two")
    assert titles("tide") == ["Tide One", "Tide Two"]
    rate(make_reader(), second)
    assert titles("tide") == ["Tide Two", "Tide One"]


def test_hidden_books_are_found_only_when_asked_for(books):
    assert titles("eyre") == ["Jane Eyre"]
    Book.objects.filter(title="Jane Eyre").update(hidden=True)
    refresh_books([books["Jane Eyre"].pk])
    for query in ("eyre", "eyer", "9780141441146"):
        assert search_books(query) == ([], 0, None)
        assert titles(query, Filters(include_hidden=True)) == ["Jane Eyre"]


def test_pages_cover_every_match_once():
    ids = [make_book(f"Atlas {number}").pk for number in range(7)]
    pages = [search_books("atlas", offset=offset, limit=3) for offset in (0, 3, 6, 9)]
    assert [pk for page in pages for pk in page.ids] == ids
    assert {page.total for page in pages} == {7}


def test_a_slip_finds_the_book_among_those_that_have_the_words_as_typed():
    right = {
        "the davinci code": make_book("The Da Vinci Code"),
        "catch22": make_book("Catch-22"),
        "lord of the flys": make_book("Lord of the Flies"),
        "war and piece": make_book("War and Peace"),
        "the great gatsbee": make_book("The Great Gatsby"),
        "jane air": make_book("Jane Eyre"),
        "steven king": make_book("Carrie", authors=["Stephen King"], rating_count=3),
        "a game of thorns": make_book("A Game of Thrones"),
        "the philosopher's stone": make_book("The Sorcerer's Stone"),
        "män som hatar kvinnor": make_book("Dragon Tattoo", other_titles=["Män som hatar kvinnor"]),
        "programming in c#": make_book("Programming in C#"),
        "C++": make_book("The C++ Language"),
    }
    for title in [
        *("DaVinci's Cat and the Lost Code", "Piece by Piece: My War", "Jane Takes the Air"),
        *("Thorns and Roses: The Last Game of All", "Programming in C", "The C Language"),
    ]:
        make_book(title, rating_count=3)
    make_book("The Winter King", authors=["Steven Press", "Stephen King"])
    found = {query: search_books(query).ids[:1] for query in right}
    assert found == {query: [book.pk] for query, book in right.items()}


@pytest.mark.parametrize(
    ("query", "meant"),
    [("jane air", "Jane Eyre"), ("pratchit", "Pratchett"), ("jane eyre", ""), ("zzzz", "")],
)
def test_did_you_mean_gives_the_shops_spelling(books, client, query, meant):
    assert did_you_mean(query, search_books(query)) == meant
    assert ("Did you mean" in client.get("/search/", {"q": query}).text) == bool(meant)


def test_one_unknown_word_does_not_empty_the_result(books):
    assert titles("eyre qqqqq") == ["Jane Eyre"]


def test_words_that_are_all_found_bring_no_books_that_lack_one(books):
    assert titles("herbert children") == ["Children of Dune"]


def test_a_book_is_found_by_its_place_in_a_second_series_and_its_original_title():
    file = "Title,Original title\n" + '"Mort (Death, #1; Discworld, #4)","Morty, l’apprenti"\n'
    BOOKS_FILE.import_file(io.BytesIO(f'{file}"Eric (Discworld, #9)",\n'.encode()))
    assert titles("discworld 4") == titles("apprenti") == ["Mort"]
    assert Book.objects.get(title="Mort").other_titles == ["Morty, l’apprenti", "Discworld 4"]
