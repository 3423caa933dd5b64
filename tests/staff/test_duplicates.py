import re

import pytest

from bookstore.catalog.importing.records import BookRecord
from bookstore.catalog.importing.upsert import upsert_books
from bookstore.catalog.models import Author, Genre
from bookstore.staff.merging.lookalikes import author_pairs, book_pairs, genre_pairs
from bookstore.staff.merging.merges import merge_books
from tests.factories import make_book

pytestmark = pytest.mark.django_db

PAGE = "/admin/duplicates/book/"


@pytest.mark.parametrize(
    ("title", "author", "suspected"),
    [
        ("Colour of Magic (Corgi)", "T. Pratchett", True),
        ("The Color of Magic", "Terry Pratchett", True),
        ("The Colour of Magic: A Novel", "Terry Pratchett", True),
        ("Colors of Magic", "Terry Pratchett", True),
        ("The Colour of Magic", None, True),
        ("The Colour of Magic", "Various", True),
        ("The Colour of Magic", "Terry Pratchet", True),
        ("The Colour of Magic (Graphic Novel)", "Terry Pratchett", True),
        ("The Colour of Magic", "Kaoru Mori", False),
        ("The Colour of Magic 2", "Terry Pratchett", False),
        ("The Colour of Magic: Volume 2", "Terry Pratchett", False),
        ("The Light Fantastic", "Terry Pratchett", False),
    ],
)
def test_which_books_look_like_one(title, author, suspected):
    make_book("The Colour of Magic", authors=["Terry Pratchett"])
    make_book(title, authors=[author] if author else [])
    assert bool(list(book_pairs())) is suspected


def test_two_titles_for_one_volume_are_offered():
    for title, volume in [("Northern Lamps", 1), ("The Brass Compass", 1), ("The Thin Knife", 2)]:
        make_book(title, authors=["Ann Lee"], series="Dust", volume=volume)
    assert [pair.verdict.why for pair in book_pairs()] == ["The same volume of one series"]


def test_volumes_with_one_title_are_not_duplicates():
    for volume in (1, 2):
        make_book("Saga", authors=["Brian K. Vaughan"], series="Saga", volume=volume)
    for level in "AB":
        make_book(f"Maths (Level {level})", authors=["Ann Lee"])
    assert not list(book_pairs())


@pytest.mark.parametrize(
    ("model", "one", "other", "suspected"),
    [
        (Author, "Iain Banks", "Iain M. Banks", True),
        (Author, "J. K. Rowling", "Joanne Kathleen Rowling", True),
        (Author, "Fyodor Dostoevsky", "Fyodor Dostoyevsky", True),
        (Author, "Haruki Murakami", "Murakami Haruki", True),
        (Author, "C. S. Lewis", "C. S. (Clive Staples) Lewis", True),
        (Author, "William Ash Jr.", "William Ash Sr.", False),
        (Author, "Mary Stewart", "Mark Stewart", False),
        (Author, "J. Smith", "Jane Smith", False),
        (Genre, "Mysteries", "Mystery", True),
        (Genre, "Humor", "Humour", True),
        (Genre, "Food & Drink", "Food and drink", True),
        (Genre, "Science", "Science Fiction", False),
        (Genre, "Fiction", "Nonfiction", False),
    ],
)
def test_which_names_look_like_one(model, one, other, suspected):
    for name in (one, other):
        model.objects.create(name=name)
    assert bool([*author_pairs(), *genre_pairs()]) is suspected


def test_a_pair_leaves_the_page_once_merged_or_told_apart(editor, run_queued_jobs):
    emmas, dunes = ([make_book(title, authors=["A B"]) for _ in "12"] for title in ["Emma", "Dune"])
    assert "No worker is running" in editor.get(PAGE).text
    run_queued_jobs()
    assert len(editor.get(PAGE).context["pairs"]) == 2

    merge_books(loser=emmas[0], survivor=emmas[1])
    editor.post(PAGE, {"id": [book.pk for book in dunes]})
    assert editor.get(PAGE).context["pairs"] == []

    editor.post(PAGE, {"search": ""})
    run_queued_jobs()
    assert "No books look like duplicates" in editor.get(PAGE).text


def test_the_page_searches_again_after_an_import(editor, run_queued_jobs):
    make_book("Emma", authors=["Jane Austen"])
    editor.get(PAGE)
    run_queued_jobs()
    assert "No books look like duplicates" in editor.get(PAGE).text

    upsert_books(records=[BookRecord(title="Emma (Lantern House)", authors=["Jane Austen"])])
    assert "No books look like duplicates" not in editor.get(PAGE).text
    run_queued_jobs()
    assert "Only one says “lantern house”" in editor.get(PAGE).text


def test_a_visible_book_stays_by_default_when_merged_with_a_hidden_one(editor):
    hidden, visible = make_book("Emma", hidden=True, rating_count=9), make_book("Emma")
    address = f"/admin/merge/book/?id={hidden.pk}&id={visible.pk}"
    default = re.search(r'value="(\d+)" checked', editor.get(address).text)[1]
    editor.post(address, {"survivor": default})
    for book in (hidden, visible):
        assert editor.get(book.get_absolute_url(), follow=True).status_code == 200
