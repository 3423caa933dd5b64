import pytest

from bookstore.catalog.importing.records import BookRecord
from bookstore.catalog.importing.upsert import upsert_books
from bookstore.catalog.lookup import find_book
from bookstore.catalog.models import Book
from bookstore.staff.models import DistinctPair
from tests.factories import make_book, make_reader, rate
from tests.importing.samples import isbn

pytestmark = pytest.mark.django_db


@pytest.fixture
def merged():
    editions = [{"isbn": isbn(1), "price": 25, "quantity": 0}, {"isbn": isbn(2), "price": 9}]
    return make_book("Maths", authors=["Ann Lee"], genres=["School"], editions=editions)


def split(client, book, editions, **fields):
    data = {"editions": [each.pk for each in editions], "title": "Maths", "authors": "Ann Lee"}
    return client.post(f"/admin/split/{book.pk}/", data | fields)


def test_an_edition_becomes_a_book_and_stays_one(editor, merged):
    rate(make_reader(), merged)
    other_id = merged.identifiers.create(scheme="book_id", value="W-1")
    assert (
        f"/admin/split/{merged.pk}/" in editor.get(f"/admin/catalog/book/{merged.pk}/change/").text
    )

    split(editor, merged, merged.editions.all()[1:], identifiers=[other_id.pk])

    merged.refresh_from_db()
    new = Book.objects.exclude(pk=merged.pk).get()
    assert (new.byline, new.main_genre.name, new.in_stock) == ("Ann Lee", "School", True)
    assert (merged.in_stock, merged.rating_count, new.rating_count) == (False, 1, 0)
    assert find_book(isbn(2)) == find_book("W-1") == new.pk
    assert DistinctPair.objects.filter(lower_id=merged.pk, higher_id=new.pk).exists()

    upsert_books(records=[BookRecord(isbn=isbn(2), title="Maths (Workbook)", authors=["Ann Lee"])])
    assert sorted(Book.objects.values_list("title", flat=True)) == ["Maths", "Maths (Workbook)"]


def test_a_split_needs_some_of_the_books_own_editions_and_leaves_it_one(editor, merged):
    foreign = make_book("Emma", editions=[{"isbn": isbn(3)}]).editions.all()
    assert "Leave at least one edition" in split(editor, merged, merged.editions.all()).text
    assert "valid choice" in split(editor, merged, foreign).text
    assert "required" in split(editor, merged, []).text
    assert Book.objects.count() == 2


def test_a_split_needs_the_right_to_add_books(client, merged, django_user_model):
    client.force_login(django_user_model.objects.create_user("viewer", is_staff=True))
    assert split(client, merged, merged.editions.all()[1:]).status_code == 403
