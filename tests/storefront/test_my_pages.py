from datetime import UTC, datetime

import pytest

from bookstore.catalog.models import Genre
from tests.factories import make_book, make_reader, rate
from tests.storefront.pages import books_on, press


def test_my_books_are_searched_and_sorted(client, ann):
    eyre = make_book("Jane Eyre", authors=["Charlotte Brontë"])
    dune, emma = make_book("Dune"), make_book("Emma")
    rate(ann, emma, 2)
    rate(ann, eyre, 3)
    rate(ann, dune, 5, rated_at=datetime(2001, 1, 1, tzinfo=UTC))
    rate(make_reader(), make_book("Another reader's"))
    assert books_on(client.get("/my/books/")) == [eyre.pk, emma.pk, dune.pk]
    assert books_on(client.get("/my/books/?sort=stars")) == [dune.pk, eyre.pk, emma.pk]
    assert books_on(client.get("/my/books/?sort=title&page=x")) == [dune.pk, emma.pk, eyre.pk]
    assert books_on(client.get("/my/books/?q=BRONTE+jane")) == [eyre.pk]
    assert "Nothing on this list matches" in client.get("/my/books/?q=zzz%00").text


@pytest.mark.parametrize("status", ["want", "read", "dismissed"])
def test_each_status_has_its_list(client, ann, status):
    books = {name: make_book(name) for name in ("want", "read", "dismissed")}
    for name, book in books.items():
        press(client, f"{book.pk}:status:{name}")
    assert books_on(client.get(f"/my/books/{status}/?sort=stars")) == [books[status].pk]


def test_my_taste_tells_likes_from_dislikes(client, ann, small_shop):
    for liked, disliked in zip(small_shop.fantasy[:3], small_shop.romance, strict=False):
        rate(ann, liked, 5)
        rate(ann, disliked, 1)
    context = client.get("/my/taste/").context
    assert [(s.name, s.liked) for s in context["genres"]] == [("Fantasy", True), ("Romance", False)]
    assert (context["rated"], context["average"]) == (6, 3)


def test_muting_takes_a_genre_or_author_off_the_shelves_until_unmuted(client, ann, small_shop):
    genre = f"/my/mutes/genres/{Genre.objects.get(slug='romance').pk}/"
    client.post(genre)
    client.post(f"/my/mutes/authors/{small_shop.fantasy[0].authors.get().pk}/")
    assert set(books_on(client.get("/shelves/popular/"))) == {b.pk for b in small_shop.fantasy[2:]}
    assert client.get("/my/taste/").text.count('name="unmute"') == 2
    client.post(genre, {"unmute": ""})
    assert small_shop.romance[0].pk in books_on(client.get("/shelves/popular/"))


@pytest.mark.parametrize("path", ["/my/books/", "/my/taste/", "/welcome/", "/welcome/books/"])
def test_a_visitor_is_asked_to_sign_in(client, db, path):
    assert client.get(path).url == f"/accounts/login/?next={path}"
