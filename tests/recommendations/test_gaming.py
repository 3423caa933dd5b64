"""Fresh accounts against a simulated shop with a year of dated ratings."""

import random
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.utils import timezone

from bookstore.catalog.models import Author, Book
from bookstore.core.models import Revision
from bookstore.readers.bulk.opinions import save_ratings
from bookstore.readers.models import Reader, Source
from bookstore.readers.ratings import clear_rating
from bookstore.readers.totals import set_excluded
from bookstore.storefront.addresses import author_path
from recommendations.models import LiveModel
from recommendations.shelves import ShelfKey, ShelfKind, Shelves, Viewer
from recommendations.snapshot import take_snapshot
from tests.factories import make_book, make_reader, rate
from tests.shops import build_model

pytestmark = pytest.mark.django_db


def days_ago(days):
    return timezone.now() - timedelta(days=days)


def open_accounts(prefix, count, *, days_old):
    names = [f"{prefix}-{number}" for number in range(count)]
    users = User.objects.bulk_create(
        User(username=n, date_joined=days_ago(days_old)) for n in names
    )
    Reader.objects.bulk_create(Reader(user=user, external_id=user.username) for user in users)
    return names


def top_ten(kind):
    return [item.book.id for item in Shelves(Viewer.visitor()).get(ShelfKey(kind), 10).items]


def listed(client, **query):
    books = client.get("/api/v1/books/", query | {"limit": 10}).json()["results"]
    return [Book.objects.get(public_id=book["id"]).pk for book in books]


def on_page(client, path):
    return list(client.get(path).context["books"])[:10]


def public_top_tens(client):
    author = Author.objects.get(name="An Editor")
    return {
        "popular shelf": top_ten(ShelfKind.POPULAR),
        "search": listed(client, q="book"),
        "author": on_page(client, author_path(author.pk, author.slug)),
        **{f"API by {sort}": listed(client, sort=sort) for sort in ("popular", "rating")},
        **{sort: on_page(client, f"/browse/?sort={sort}") for sort in ("popular", "rating")},
    }


def orders_with(book, top_tens):
    return {name for name, books in top_tens.items() if book in books}


@pytest.mark.parametrize(("accounts", "padding"), [(50, 0), (500, 0), (500, 10)])
def test_fresh_accounts_cannot_lift_an_obscure_book_and_a_real_hit_still_rises(
    client, accounts, padding
):
    chance = random.Random(accounts)
    obscure, hit, *others = (
        make_book(f"Book {n}", authors=[f"Writer {n}", "An Editor"]).pk for n in range(10, 72)
    )
    quality = {book: chance.uniform(2.8, 4.4) for book in others}
    regulars = open_accounts("regular", 60, days_old=400)
    rows = [
        (reader, book, min(5, round(quality[book] + chance.gauss(0, 0.6))), days_ago(day))
        for reader in regulars
        for book, day in zip(chance.sample(others, 20), chance.sample(range(365), 20), strict=True)
    ]
    rows += [(reader, obscure, 3, days_ago(200)) for reader in regulars[:2]]
    rows += [(reader, hit, 5, days_ago(chance.uniform(0, 6))) for reader in regulars[:40]]
    for puppet in open_accounts("puppet", accounts, days_old=1):
        rows += [(puppet, obscure, 5, days_ago(0))]
        rows += [(puppet, book, 1, days_ago(0)) for book in chance.sample(others, padding)]
    save_ratings(rows=rows, source=Source.SITE)
    build_model()
    top_tens = public_top_tens(client) | {"trending shelf": top_ten(ShelfKind.TRENDING)}
    LiveModel.objects.update(version=None, previous=None)
    Revision.bump(Revision.Topic.MODEL)
    top_tens["shelf with no model"] = top_ten(ShelfKind.POPULAR)
    assert orders_with(hit, top_tens) == set(top_tens)
    assert orders_with(obscure, top_tens) == set()


def test_before_any_rebuild_what_staff_imported_outweighs_fresh_accounts(client):
    obscure, *others = (
        make_book(f"Book {n}", authors=[f"Writer {n}", "An Editor"]).pk for n in range(10, 32)
    )
    imported = [(name, book, 4 + book % 2, None) for name in "abc" for book in others]
    save_ratings(rows=imported, source=Source.IMPORT)
    puppets = open_accounts("puppet", 500, days_old=0)
    save_ratings(rows=[(name, obscure, 5, days_ago(0)) for name in puppets], source=Source.SITE)
    assert orders_with(obscure, public_top_tens(client)) == set()


def test_an_excluded_reader_leaves_the_public_orders_at_the_next_rebuild(client):
    plain, pushed = make_book().pk, make_book().pk
    rows = [("ann", plain, 4, None), ("ann", pushed, 3.5, None), ("cheat", pushed, 5, None)]
    save_ratings(rows=rows, source=Source.IMPORT)
    assert listed(client, sort="rating") == [pushed, plain]
    set_excluded(reader=Reader.objects.get(external_id="cheat"), excluded=True)
    listed(client, sort="rating")
    build_model()
    assert listed(client, sort="rating") == [plain, pushed]


def test_an_excluded_reader_is_in_no_average_and_no_model_until_let_back():
    book, later, imported = make_book(), make_book(), make_book()
    cheat, honest = make_reader(), make_reader()
    rate(honest, book, 2)
    rate(cheat, book, 5)

    def totals():
        return list(Book.objects.order_by("pk").values_list("rating_count", "star_sum"))

    set_excluded(reader=cheat, excluded=True)
    rate(cheat, later, 5)
    save_ratings(rows=[(cheat.external_id, imported.pk, 4, None)], source=Source.LIBRARY)
    clear_rating(reader=cheat, book_id=book.pk)
    assert totals() == [(1, 2), (0, 0), (0, 0)]
    assert take_snapshot().activity.reader_ids.tolist() == [honest.pk]
    set_excluded(reader=cheat, excluded=False)
    assert totals() == [(1, 2), (1, 5), (1, 4)]
