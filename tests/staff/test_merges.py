from datetime import UTC, datetime

import pytest

from bookstore.catalog.lookup import find_book
from bookstore.catalog.models import Author, Book, Genre, Series
from bookstore.catalog.search import search_books
from bookstore.core.errors import Refusal
from bookstore.readers.models import Rating, Sale, Source
from bookstore.readers.statuses import set_status
from bookstore.staff.merging.merges import merge_authors, merge_books, merge_genres
from bookstore.staff.merging.moves import MOVES
from bookstore.staff.relations import pointers_to
from bookstore.storefront.addresses import author_path, genre_path
from recommendations.models import SimilarOverride, StaffShelf
from tests.factories import make_book, make_reader, rate
from tests.staff.forms import act

pytestmark = pytest.mark.django_db

MERGED = (Book, Author, Series, Genre)
MAY, JUNE = datetime(2024, 5, 1, tzinfo=UTC), datetime(2024, 6, 1, tzinfo=UTC)


@pytest.fixture
def survivor():
    return make_book("Emma", authors=["Jane Austen"], genres=["Classics"], public_id="kept")


@pytest.fixture
def loser():
    return make_book(
        "Emma: A Novel",
        authors=["Fiona Stafford", "Jane Austen", "J. Austen"],
        genres=["Romance", "Classics"],
        editions=[{"isbn": "9780141439587", "sku": "E-1"}],
        public_id="gone",
        year=1815,
        description="A matchmaker.",
    )


def test_every_foreign_key_to_what_can_be_merged_has_a_move():
    pointers = {str(key) for model in MERGED for key in pointers_to(model)}
    assert pointers == set(MOVES)


@pytest.mark.parametrize(
    ("on_survivor", "on_loser", "stars"),
    [
        (MAY, JUNE, 2),
        (JUNE, MAY, 5),
        (None, MAY, 2),
        (MAY, None, 5),
        (None, None, 2),
        (MAY, MAY, 2),
    ],
)
def test_a_reader_who_rated_both_keeps_the_newer_rating(
    survivor, loser, on_survivor, on_loser, stars
):
    reader = make_reader()
    for book, given, date in [(survivor, 5, on_survivor), (loser, 2, on_loser)]:
        Rating.objects.filter(pk=rate(reader, book, given).pk).update(rated_at=date)

    merge_books(loser=loser, survivor=survivor)

    assert list(reader.ratings.values_list("book", "stars")) == [(survivor.pk, stars)]


def test_totals_cover_both_books(survivor, loser):
    both = make_reader()
    rate(both, loser, 1)
    rate(both, survivor, 4)
    rate(make_reader(), loser, 3.5)
    Sale.objects.create(book=loser, quantity=3, fingerprint="a")
    Sale.objects.create(book=survivor, quantity=2, fingerprint="b")

    merge_books(loser=loser, survivor=survivor)

    assert Book.objects.values_list(*Book.TOTALS).get() == (2, 7.5, 5)


def test_the_newer_status_is_kept(survivor, loser):
    reader = make_reader()
    set_status(reader=reader, book_id=survivor.pk, status="want", source=Source.SITE)
    set_status(reader=reader, book_id=loser.pk, status="read", source=Source.SITE)

    merge_books(loser=loser, survivor=survivor)

    assert list(reader.statuses.values_list("book", "status")) == [(survivor.pk, "read")]


def test_the_survivor_gains_what_it_lacked_after_what_it_had(survivor, loser):
    merge_books(loser=loser, survivor=survivor)

    book = Book.objects.get()
    assert (book.title, book.year, book.description) == ("Emma", 1815, "A matchmaker.")
    assert book.byline == "Jane Austen, Fiona Stafford"
    assert [str(link) for link in book.genre_links.all()] == ["Classics", "Romance"]
    assert search_books("stafford").ids == [book.pk]


def test_old_ids_resolve_through_a_second_merge(survivor, loser):
    last = make_book("Emma (Annotated)")
    merge_books(loser=loser, survivor=survivor)
    merge_books(loser=survivor, survivor=last)

    assert {find_book(name) for name in ["gone", "kept", "9780141439587", "E-1"]} == {last.pk}


def test_old_addresses_lead_to_the_survivors(client, survivor, loser):
    authors = loser.credits.first().author, survivor.authors.get()
    pairs = [
        (merge_genres, lambda genre: genre_path(genre.slug), loser.main_genre, survivor.main_genre),
        (merge_authors, lambda author: author_path(author.pk, author.slug), *authors),
        (merge_books, Book.get_absolute_url, loser, survivor),
    ]
    for merge, address, gone, kept in pairs:
        merge(loser=gone, survivor=kept)
        assert client.get(address(gone)).url == address(kept)


def test_picks_pins_and_blocks_follow_without_pinning_a_book_to_itself(survivor, loser):
    other = make_book("Persuasion")
    shelf = StaffShelf.objects.create(title="Picks", slug="picks")
    shelf.picks.create(book=loser, position=0, note="Sharp")
    shelf.picks.create(book=survivor, position=1)
    for book, to, action in [
        (loser, survivor, "pin"),
        (loser, other, "pin"),
        (survivor, other, "block"),
        (other, loser, "pin"),
    ]:
        SimilarOverride.objects.create(book=book, other=to, action=action)

    merge_books(loser=loser, survivor=survivor)

    assert list(shelf.picks.values_list("book", "note")) == [(survivor.pk, "Sharp")]
    assert set(SimilarOverride.objects.values_list("book", "other", "action")) == {
        (survivor.pk, other.pk, "block"),
        (other.pk, survivor.pk, "pin"),
    }


def test_a_book_is_not_merged_with_itself_or_twice(survivor, loser):
    with pytest.raises(Refusal, match="itself"):
        merge_books(loser=survivor, survivor=survivor)
    merge_books(loser=loser, survivor=survivor)
    with pytest.raises(Refusal, match="someone else"):
        merge_books(loser=survivor, survivor=loser)


def test_merging_authors_keeps_books_order_and_mutes():
    shared = make_book("Shared", authors=["I. Banks", "Ken MacLeod", "Iain Banks"])
    alone = make_book("Alone", authors=["I. Banks"])
    loser, survivor = (Author.objects.get(name=name) for name in ["I. Banks", "Iain Banks"])
    one, both = make_reader(), make_reader()
    one.muted_authors.add(loser)
    both.muted_authors.add(loser, survivor)

    merge_authors(loser=loser, survivor=survivor)

    assert dict(Book.objects.values_list("pk", "byline")) == {
        shared.pk: "Iain Banks, Ken MacLeod",
        alone.pk: "Iain Banks",
    }
    assert list(one.muted_authors.all()) == list(both.muted_authors.all()) == [survivor]


def test_merging_genres_keeps_the_main_genre_favourites_and_mutes():
    book = make_book(genres=["Sci-fi", "Horror", "Science Fiction"])
    loser, survivor = (Genre.objects.get(name=name) for name in ["Sci-fi", "Science Fiction"])
    fan, foe = make_reader(), make_reader()
    fan.favourite_genres.add(loser, survivor)
    foe.muted_genres.add(loser)

    merge_genres(loser=loser, survivor=survivor)

    book.refresh_from_db()
    assert book.main_genre == survivor
    assert list(fan.favourite_genres.all()) == list(foe.muted_genres.all()) == [survivor]


def test_an_editor_ticks_three_books_and_chooses_which_stays(editor, survivor, loser):
    third = make_book("Emma.")
    rate(make_reader(), third)
    address = act(editor, "/admin/catalog/book/", "merge", [survivor, loser, third]).url
    assert editor.get(address).context["rows"][0] == third  # The most rated is offered.
    assert Book.objects.count() == 3

    editor.post(address, {"survivor": survivor.pk})

    assert list(Book.objects.values_list("pk", "rating_count")) == [(survivor.pk, 1)]
    assert "nothing to merge" in editor.post(address, {"survivor": survivor.pk}, follow=True).text


def test_a_merge_joins_keywords_and_tags(db):
    survivor = make_book(keywords=["sea"], tags=["to-read", "boats"])
    merge_books(loser=make_book(keywords=["war"], tags=["navy", "boats"]), survivor=survivor)
    survivor.refresh_from_db()
    assert (survivor.keywords, survivor.tags) == (["sea", "war"], ["to-read", "boats", "navy"])


@pytest.mark.parametrize("kept", [0, 1])
def test_a_merged_book_has_the_weighed_ratings_of_both_before_any_rebuild(db, kept):
    books = [make_book(), make_book()]
    for book, stars in zip(books, (2, 5), strict=True):
        rate(make_reader(), book, stars, source=Source.BACK_END)
    merge_books(loser=books[1 - kept], survivor=books[kept])
    assert Book.objects.values_list(*Book.TRUSTED_TOTALS).get() == (2, 7)
