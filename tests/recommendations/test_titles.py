"""A shelf's title, and a pick's reason, claim only what happened."""

from datetime import timedelta

import pytest
from django.utils import timezone

from bookstore.readers.bulk.sale_matching import SaleRow
from bookstore.readers.bulk.sales import record_sales
from bookstore.readers.models import Reader
from recommendations.shelves import ShelfKey, ShelfKind, Shelves, Viewer
from tests.factories import make_book, make_reader, rate
from tests.shops import build_model

pytestmark = pytest.mark.django_db


@pytest.fixture
def books():
    return [make_book(title, authors=["Jane Austen"]) for title in ("Emma", "Persuasion")]


def sell(books, *, days_ago=0, **details):
    when = timezone.now() - timedelta(days=days_ago)
    record_sales(
        rows=[SaleRow(book_id=b.pk, item=b.title, occurred_at=when, **details) for b in books]
    )
    build_model()


def because(viewer, book):
    return Shelves(viewer).get(ShelfKey(ShelfKind.BECAUSE, book.pk), 5)


@pytest.mark.parametrize(("kind", "verb"), [("purchase", "bought"), ("loan", "borrowed")])
def test_a_purchase_or_a_loan_is_not_called_liking(books, kind, verb):
    sell(books[:1], reader="ann", kind=kind)
    reader = Reader.objects.get(external_id="ann")
    assert because(Viewer.of_reader(reader), books[0]).title == f"Because you {verb} Emma"


@pytest.mark.parametrize(
    ("stars", "title", "reason"),
    [
        (5, "Because you liked Emma", "Because you loved Emma"),
        (4, "Because you liked Emma", "Because you liked Emma"),
        (3, "Because you read Emma", "Because you read Emma"),
        (1, "Books like Emma", "More by Jane Austen"),
    ],
)
def test_the_verb_follows_the_stars(books, stars, title, reason):
    reader = make_reader()
    rate(reader, books[0], stars)
    build_model()
    shelf = because(Viewer.of_reader(reader), books[0])
    assert (shelf.title, shelf.items[0].reason.text) == (title, reason)


@pytest.mark.parametrize(
    ("days_ago", "title"), [(1, "Trending now"), (400, "Most recently popular")]
)
def test_only_recent_sales_are_trending_now(books, days_ago, title):
    sell(books, days_ago=days_ago, receipt="1")
    assert Shelves(Viewer.visitor()).get(ShelfKey(ShelfKind.TRENDING), 5).title == title


@pytest.mark.parametrize(("kind", "verb"), [("purchase", "bought"), ("loan", "borrowed")])
def test_a_library_lends_books_together(books, kind, verb):
    sell(books, receipt="1", kind=kind)
    shelf = Shelves(Viewer.visitor()).beside_book(books[0].pk)[0]
    assert shelf.title == f"{verb.title()} together"
    assert shelf.items[0].reason.text == f"Often {verb} with Emma"
