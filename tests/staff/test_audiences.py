import pytest

from bookstore.catalog.models import Book
from bookstore.staff.merging.merges import merge_books
from tests.factories import make_book
from tests.staff.forms import act, saved

pytestmark = pytest.mark.django_db

BOOKS = "/admin/catalog/book/"
COLUMNS = ("audience", "audience_source", "erotica", "erotica_source")


def stored(book):
    return Book.objects.values_list(*COLUMNS).get(pk=book.pk)


def test_staff_list_what_was_inferred_and_correct_all_of_it(editor):
    wrong = [make_book(audience="0-8", audience_source="inferred") for _ in range(2)]
    right = make_book(genres=["Picture Books"])
    url = f"{BOOKS}?audience=0-8&source=inferred"
    assert editor.get(url).text.count("0-8 (inferred)") == 2

    def correct(**choice):
        return act(editor, url, "set_audience", wrong[:1], select_across=1, apply="", **choice)

    assert "Choose an audience" in correct().text
    correct(audience="adult")
    assert {stored(book) for book in wrong} == {("adult", "staff", False, "")}
    assert stored(right) == ("0-8", "genres", False, "")


def test_staffs_word_on_erotica_outlasts_genres_and_merges(editor):
    history, novel, twin = make_book(keywords=["erotic art"]), make_book(), make_book()
    saved(editor, f"{BOOKS}{history.pk}/change/", title="Art")
    assert stored(history)[2:] == (True, "genres")
    act(editor, BOOKS, "set_audience", [history], apply="", erotica="False")
    assert stored(history) == ("", "", False, "staff")

    saved(editor, f"{BOOKS}{novel.pk}/change/", erotica="on")
    merge_books(loser=novel, survivor=twin)
    assert stored(twin)[2:] == (True, "staff")
