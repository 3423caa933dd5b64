from unittest.mock import Mock

import pytest

from bookstore.catalog.models import Author, AuthorAlias, Book, BookIdentifier, Credit
from bookstore.catalog.refresh import refresh_books
from bookstore.readers.library import matching
from bookstore.readers.library.entries import Entry
from bookstore.readers.library.matching import match_entries
from tests.factories import make_book

pytestmark = pytest.mark.django_db

ISBN = "9780141439587"
CATALOGUE = [
    ("Emma", "Jane Austen", {"year": 1815, "editions": [{"isbn": ISBN}], "public_id": "7"}),
    ("Persuasion", "Jane Austen", {"year": 1817}),
    ("Dune", "Frank Herbert", {"series": "Dune", "volume": 1}),
    ("Flow: The Psychology of Optimal Experience", "Mihaly Csikszentmihalyi", {}),
    ("The Peripheral", "William Gibson", {}),
    ("Crime & Punishment", "Fyodor Dostoyevsky", {}),
    ("The Sirens of Titan", "Kurt Vonnegut Jr.", {}),
    ("The Three-Body Problem", "Liu Cixin", {}),
    ("The Final Empire", "Brandon Sanderson", {"series": "Mistborn", "volume": 1, "year": 2006}),
    ("Magician: Apprentice", "Raymond E. Feist", {}),
    ("Magician: Master", "Raymond E. Feist", {}),
    ("Coraline", "Neil Gaiman", {}),
    ("Saga", "Brian K. Vaughan", {"series": "Saga", "volume": 2}),
    ("The Mysterious Affair at Styles", "Agatha Christie", {"series": "Poirot", "volume": 1}),
    ("Harry Potter and the Sorcerer's Stone", "J.K. Rowling", {"series": "HP", "volume": 1}),
    ("Preacher, Volume 7: Salvation", "Garth Ennis", {}),
    ("Blindness", "José Saramago", {}),
    ("Wool", "Hugh Howey", {"series": "Wool", "volume": 1}),
    ("Wool Omnibus", "Hugh Howey", {"series": "Silo", "volume": 1}),
    ("The Green Mile", "Stephen King", {}),
    ("The Green Mile, Part 5: Night Journey", "Stephen King", {}),
    ("Sabriel", "Garth Nix", {"series": "Abhorsen", "volume": 1}),
    ("The Velveteen Rabbit", "Margery Williams Bianco", {}),
    ("La Dame aux Camélias", "Alexandre Dumas fils", {"language": "en"}),
    ("Maus I: My Father Bleeds History", "Art Spiegelman", {}),
]


@pytest.fixture(autouse=True)
def _catalogue(db):
    for title, author, fields in CATALOGUE:
        make_book(title, authors=[author], **fields)


def verdict(title, author="", **fields):
    """The title of its book, a list of those that it may be, or [] if the shop lacks it."""
    [match] = match_entries([Entry(title, [author] if author else [], **fields)])
    titles = dict(Book.objects.values_list("pk", "title"))
    if match.small_doubt:
        return titles[match.candidates[0]]
    return titles[match.book_id] if match.book_id else [titles[pk] for pk in match.candidates]


def check(expected):
    assert {row: verdict(*row) for row in expected} == expected


def test_another_edition_or_spelling_is_the_same_book():
    check(
        {
            ("EMMA (Penguin Classics)", "Jane Austen"): "Emma",
            ("Emma: A Novel", "J. Austen"): "Emma",
            ("Dune (Dune Chronicles, #1)", "Frank Herbert"): "Dune",
            ("Flow", "Mihály Csíkszentmihályi"): "Flow: The Psychology of Optimal Experience",
            ("Sabriel (The Abhorsen Trilogy)", "Garth Nix"): "Sabriel",
            ("Sabriel (Book 1)", "Garth Nix"): "Sabriel",
            ("The Velveteen Rabbit", "Margery Williams"): "The Velveteen Rabbit",
            ("Peripheral, The", "William Gibson"): "The Peripheral",
            ("Crime and Punishment", "Fyodor Dostoevsky"): "Crime & Punishment",
            ("Sirens of Titan", "Kurt Vonnegut"): "The Sirens of Titan",
            ("The Three Body Problem", "Cixin Liu"): "The Three-Body Problem",
            ("Mistborn: The Final Empire", "Brandon Sanderson"): "The Final Empire",
            ("The Mysterious Affair at Styles (Poirot, #2)", "Agatha Christie"): CATALOGUE[13][0],
        }
    )


def test_a_book_that_might_be_another_is_left_to_the_reader():
    check(
        {
            ("Magician", "Raymond E. Feist"): ["Magician: Master", "Magician: Apprentice"],
            ("Coraline: The Graphic Novel", "Neil Gaiman"): ["Coraline"],
            ("Coraline (Graphic Novel)", "Neil Gaiman"): ["Coraline"],
            ("Dune: The Lost Chapters", "Frank Herbert"): ["Dune"],
            ("Dune", "Brian Herbert"): ["Dune"],
            ("Saga", "Brian K. Vaughan"): ["Saga"],
            ("Wool (Silo #1)", "Hugh Howey"): ["Wool", "Wool Omnibus"],
            ("The Green Mile: Night Journey", "Stephen King"): [
                "The Green Mile",
                "The Green Mile, Part 5: Night Journey",
            ],
            ("Camille", "Alexandre Dumas fils"): ["La Dame aux Camélias"],
            ("Emma",): ["Emma"],
            ("Preacher: Salvation", "Garth Ennis"): ["Preacher, Volume 7: Salvation"],
            ("Harry Potter and the Philosopher's Stone (HP, #1)", "JK Rowling"): [CATALOGUE[14][0]],
            ("Пепел и сталь (Mistborn #1)", "Brandon Sanderson"): ["The Final Empire"],
            ("Ensayo sobre la ceguera", "José Saramago"): ["Blindness"],
        }
    )


def test_a_book_that_the_shop_lacks_is_not_asked_about():
    rows = [
        ("Emma", "Kaoru Mori"),
        ("Mansfield Park", "Jane Austen"),
        ("Dune Messiah (Dune, #2)", "Frank Herbert"),
        ("Saga (Book 3)", "Brian K. Vaughan"),
        ("Saga (Saga, #3)", "Brian K. Vaughan"),
        ("Harry Potter and the Goblet of Fire (HP, #4)", "J.K. Rowling"),
        ("Mistborn: Secret History", "Brandon Sanderson"),
    ]
    check({row: [] for row in rows})


def test_a_numbered_sequel_is_never_taken_for_the_first_book():
    assert isinstance(verdict("Maus II: And Here My Troubles Began", "Art Spiegelman"), list)


def test_the_year_orders_a_translation():
    assert verdict("Эмма", "Jane Austen", year=1815) == ["Emma", "Persuasion"]
    assert verdict("Доводы рассудка", "Jane Austen", year=1818) == ["Persuasion", "Emma"]
    assert verdict("Леди Сьюзан", "Jane Austen", year=1871) == []


def test_an_id_matches_a_translation():
    emma = Book.objects.get(title="Emma")
    BookIdentifier.objects.create(book=emma, scheme="goodreads", value="6969")
    assert verdict("Эмма", "Jane Austen", isbns=[ISBN]) == "Emma"
    assert verdict("Эмма", "Jane Austen", goodreads_id="6969") == "Emma"
    assert verdict("", book_id="7") == "Emma"


def test_an_id_that_names_a_different_book_is_not_believed():
    assert verdict("Dune", "Frank Herbert", isbns=[ISBN]) == "Dune"
    assert verdict("Solaris", "Stanisław Lem", isbns=[ISBN]) == ["Emma"]
    assert verdict("Persuasion", "Jane Austen", book_id="7") == "Persuasion"


def test_two_books_of_one_name_are_told_apart_only_by_year():
    comic = make_book("Emma", authors=["Nancy Butler", "Jane Austen"], year=2011)
    assert verdict("Emma", "Jane Austen") == ["Emma", "Emma"]
    assert match_entries([Entry("Emma", ["Jane Austen"], 2011)])[0].book_id == comic.pk


def test_a_hidden_book_is_never_offered():
    make_book("Coraline: A Companion", authors=["Neil Gaiman"], hidden=True)
    assert verdict("Coraline: The Graphic Novel", "Neil Gaiman") == ["Coraline"]


def test_a_merged_author_is_known_by_the_old_name():
    author = Author.objects.get(name="Agatha Christie")
    AuthorAlias.objects.create(author=author, key="marywestmacott", former_id=999)
    assert verdict(CATALOGUE[13][0], "Mary Westmacott") == CATALOGUE[13][0]


@pytest.mark.parametrize("name", ["Various", "Ann Lee"])
def test_a_row_is_not_compared_with_all_its_authors_books(name, monkeypatch):
    author = Author.objects.create(name=name)
    titles = [f"The Tale of {a}o{b}el" for a in "BCDFGHJKLMNPRST" for b in "bcdfgklmnprstvz"]
    books = Book.objects.bulk_create(Book(title=title) for title in titles)
    Credit.objects.bulk_create(Credit(book=book, author=author) for book in books)
    refresh_books([book.pk for book in books])
    compare = Mock(wraps=matching.compare)
    monkeypatch.setattr(matching, "compare", compare)
    assert verdict("The Tale of Tozel", name) == "The Tale of Tozel"
    assert verdict("The Tale of Zed", name) != "The Tale of Tozel"
    assert compare.call_count < 70
    if name != "Various":
        assert verdict("Tale of Tozel: Her Life and Times", name) == "The Tale of Tozel"
