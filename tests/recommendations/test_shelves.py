from datetime import timedelta

import pytest
from django.utils import timezone

from bookstore.catalog.filters import Filters
from bookstore.catalog.models import Book, Edition, Genre
from bookstore.catalog.refresh import refresh_books
from bookstore.core.models import Revision, Shop
from bookstore.readers.models import Source
from bookstore.readers.statuses import set_status
from recommendations.models import SimilarOverride, StaffPick, StaffShelf
from recommendations.shelves import (
    STRATEGY_KINDS,
    ShelfKey,
    ShelfKind,
    Shelves,
    Viewer,
)
from tests.factories import make_book, make_reader, rate
from tests.shops import build_model, make_small_shop

pytestmark = pytest.mark.django_db

FOR_YOU = ShelfKey(ShelfKind.FOR_YOU)


@pytest.fixture
def shop():
    return make_small_shop()


def ids(shelf):
    return [item.book.id for item in shelf.items]


def pks(books):
    return {book.pk for book in books}


def shelves_for(reader, exclude=(), **filters):
    return Shelves(Viewer.of_reader(reader), Filters(**filters), exclude)


def test_a_reader_newer_than_the_model_gets_their_genre_at_the_first_rating(shop):
    for books in (shop.fantasy, shop.romance):
        reader = make_reader()
        rate(reader, books[0])
        assert set(ids(shelves_for(reader).get(FOR_YOU, 5))) <= pks(books[1:])


@pytest.mark.parametrize("strategy", STRATEGY_KINDS)
def test_no_strategy_offers_a_rated_dismissed_or_hidden_book(shop, strategy):
    reader, (rated, dismissed, hidden, *_) = make_reader(), shop.fantasy
    rate(reader, rated)
    set_status(reader=reader, book_id=dismissed.pk, status="dismissed", source=Source.SITE)
    Book.objects.filter(pk=hidden.pk).update(hidden=True)
    refresh_books([hidden.pk])
    offered = ids(shelves_for(reader).get(ShelfKey.of_strategy(strategy), 40))
    assert not pks([rated, dismissed, hidden]) & set(offered)
    assert offered or strategy == "new"


def test_a_shelf_is_still_full_under_a_filter_against_the_readers_taste(shop):
    romance = Genre.objects.get(name="Romance")
    shelves = shelves_for(shop.fantasy_fans[0], genre=(romance.pk,), exclude=pks(shop.romance[:6]))
    assert set(ids(shelves.get(FOR_YOU, 10))) == pks(shop.romance[6:])


def test_a_shop_can_recommend_only_what_is_in_stock(shop):
    sold_out = shop.fantasy[8:]
    Edition.objects.bulk_create(Edition(book=book, quantity=0) for book in sold_out)
    refresh_books(pks(sold_out))
    assert pks(sold_out) & set(ids(shelves_for(shop.fantasy_fans[0]).get(FOR_YOU, 10)))
    Shop(recommend_only_in_stock=True).save()
    offered = ids(shelves_for(shop.fantasy_fans[0]).get(FOR_YOU, 10))
    assert len(offered) == 10
    assert not pks(sold_out) & set(offered)


def test_books_deleted_since_the_build_leave_no_ghost_and_no_gap(shop):
    doomed = [make_book(f"Dragon {n}", genres=["Fantasy"], keywords=["magic"]) for n in "ABC"]
    build_model()
    Book.objects.filter(pk__in=pks(doomed)).delete()
    refresh_books([])
    assert len(ids(shelves_for(shop.fantasy_fans[0]).get(FOR_YOU, 24))) == 24


def test_no_book_stands_twice_on_the_home_page(shop):
    home = shelves_for(shop.fantasy_fans[0]).home(limit=3)
    offered = [book_id for shelf in home for book_id in ids(shelf)]
    assert home[0].key == FOR_YOU
    assert len(home) > 2
    assert len(offered) == len(set(offered))


def test_a_reason_never_names_a_hidden_book(shop):
    reader, loved = make_reader(), shop.fantasy[3]
    rate(reader, loved)
    assert loved.title in str(shelves_for(reader).home())
    Book.objects.filter(pk=loved.pk).update(hidden=True)
    refresh_books([loved.pk])
    assert loved.title not in str(shelves_for(reader).home())


def test_staff_can_pin_and_block_similar_books(shop):
    book, pinned = shop.fantasy[0], shop.romance[0]
    key = ShelfKey(ShelfKind.SIMILAR, book.pk)
    blocked = ids(Shelves(Viewer.visitor()).get(key, 5))[0]
    SimilarOverride.objects.create(book=book, other=pinned, action="pin")
    SimilarOverride.objects.create(book=book, other_id=blocked, action="block")
    Revision.bump(Revision.Topic.DISPLAY)
    similar = ids(Shelves(Viewer.visitor()).get(key, 5))
    assert (similar[0], len(similar)) == (pinned.pk, 5)
    assert blocked not in similar


def test_a_staff_shelf_shows_only_between_its_dates(shop):
    today, day = timezone.localdate(), timedelta(days=1)
    periods = {"Past": (None, today - day), "Now": (today, today), "Soon": (today + day, None)}
    for (title, (starts_on, ends_on)), book in zip(periods.items(), shop.fantasy, strict=False):
        shelf = StaffShelf.objects.create(
            title=title, slug=title, starts_on=starts_on, ends_on=ends_on
        )
        StaffPick.objects.create(shelf=shelf, book=book, note="Read it twice.")
    Revision.bump(Revision.Topic.DISPLAY)
    [shelf] = [
        shelf for shelf in Shelves(Viewer.visitor()).home() if shelf.key.kind == ShelfKind.STAFF
    ]
    assert (shelf.title, shelf.items[0].reason.text) == ("Now", "Read it twice.")


def test_a_shop_with_no_model_still_has_a_popular_shelf():
    shop = make_small_shop(model=False)
    for fan in shop.romance_fans:
        rate(fan, shop.fantasy[5])
    [popular] = Shelves(Viewer.visitor()).home()
    assert (popular.model_version, ids(popular)[0]) == (None, shop.fantasy[5].pk)


def test_an_empty_shop_has_no_shelves():
    build_model()
    assert Shelves(Viewer.visitor()).home() == []


@pytest.mark.parametrize("text", ["", "because", "trending-3", "because-0", "nonsense", "staff-x"])
def test_a_key_that_names_no_shelf_is_refused(text):
    with pytest.raises(ValueError, match=r"names no shelf|not a valid"):
        ShelfKey.parse(text)


def tides(**fields):
    details = {"series": "Tides", "authors": ["Ann Lee"], "copies_sold": 50} | fields
    return [make_book(f"Tides {n}", volume=n, **details) for n in range(1, 6)]


def test_series_order_and_variety_hold_before_the_first_model():
    volumes = tides()
    prolific = [make_book(f"Solo {n}", authors=["Bo Ray"], copies_sold=20 - n) for n in range(4)]
    other, reader = make_book("Other"), make_reader()
    expected = [volumes[0], *prolific[:3], other, prolific[3]]
    assert ids(shelves_for(reader).get(FOR_YOU, 10)) == [book.pk for book in expected]
    rate(reader, volumes[0])
    assert set(ids(shelves_for(reader).get(FOR_YOU, 10))) & pks(volumes) == {volumes[1].pk}


def test_the_rules_hold_for_books_newer_than_the_model(shop):
    volumes, reader = tides(genres=["Fantasy"]), make_reader()
    staff = StaffShelf.objects.create(title="New in", slug="new-in")
    staff.picks.create(book=volumes[3])
    Revision.bump(Revision.Topic.DISPLAY)
    keys = [ShelfKey(ShelfKind.STAFF, staff.pk), ShelfKey(ShelfKind.SIMILAR, volumes[0].pk)]
    chosen, similar = (ids(shelves_for(reader).get(key, 3)) for key in keys)
    assert (chosen, similar[0]) == ([volumes[3].pk], volumes[1].pk)
    assert set(similar[1:]) < pks(shop.fantasy)
    rate(reader, volumes[0], 1)
    assert not pks(volumes) & {pk for key in keys for pk in ids(shelves_for(reader).get(key, 9))}


def test_a_book_on_two_staff_shelves_shows_on_both_and_nowhere_else():
    book, other = make_book(copies_sold=9), make_book("Other")
    for title in ("Winter", "Gifts"):
        StaffShelf.objects.create(title=title, slug=title).picks.create(book=book)
    Revision.bump(Revision.Topic.DISPLAY)
    home = {shelf.title: ids(shelf) for shelf in Shelves(Viewer.visitor()).home()}
    assert home == {"Winter": [book.pk], "Gifts": [book.pk], "Popular": [other.pk]}


def test_a_strategy_that_has_only_popular_books_is_called_popular(shop):
    key = ShelfKey(ShelfKind.USER_BASED)
    assert shelves_for(make_reader()).get(key, 3).title == "Popular"
    assert shelves_for(shop.fantasy_fans[0]).get(key, 3).title == "From readers who rate as you do"
