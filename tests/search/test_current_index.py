import random
from datetime import timedelta

import pytest
from django.utils import timezone

from bookstore.catalog.browse import browse_books
from bookstore.catalog.index import current_index
from bookstore.catalog.models import Book
from bookstore.catalog.refresh import refresh_books
from bookstore.catalog.search import search_books
from tests.factories import make_book

pytestmark = pytest.mark.django_db


def rename(book_id, title):
    Book.objects.filter(pk=book_id).update(title=title)
    refresh_books([book_id])


def test_one_edit_leaves_the_rest_of_the_index_alone():
    books = [make_book(f"Atlas {number}") for number in range(20)]
    largest = current_index().words.segments[0][0]
    rename(books[3].pk, "Gazetteer")
    assert search_books("gazetteer").ids == [books[3].pk]
    assert search_books("atlas").total == 19
    assert current_index().words.segments[0][0] is largest


def test_an_edit_that_commits_late_is_seen():
    books = [make_book(f"Atlas {number}") for number in range(5)]
    current_index()
    rename(books[0].pk, "Gazetteer")
    Book.objects.filter(pk=books[0].pk).update(updated_at=timezone.now() - timedelta(seconds=20))
    assert search_books("gazetteer").ids == [books[0].pk]


def test_an_unchanged_catalogue_costs_one_query(django_assert_num_queries):
    make_book("Atlas")
    current_index()
    with django_assert_num_queries(1):
        assert search_books("atlas").total == 1


def test_any_run_of_changes_gives_what_the_database_holds():
    chance = random.Random(1)
    words = ["amber", "birch", "cobalt", "dusk"]
    ids = [make_book(chance.choice(words)).pk for _ in range(20)]
    for _ in range(60):
        step, word = chance.random(), chance.choice(words)
        if step < 0.3:
            ids.append(make_book(word).pk)
        elif step < 0.5:
            Book.objects.filter(pk=ids.pop(chance.randrange(len(ids)))).delete()
            refresh_books([])
        else:
            rename(chance.choice(ids), word)
        for word in words:
            stored = Book.objects.filter(title=word).order_by("pk").values_list("pk", flat=True)
            assert search_books(word, limit=99).ids == list(stored)
        assert browse_books(limit=99).ids == ids
    assert len(current_index().words.segments) <= 5
