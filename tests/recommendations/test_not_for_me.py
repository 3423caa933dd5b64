"""A gift leaves the reader's taste and the shop's training, and nothing else changes."""

import pytest

from bookstore.readers.accounts import delete_reader
from bookstore.readers.bulk.sales import SaleRow, record_sales
from bookstore.readers.models import Reader
from bookstore.readers.profiles import personal_details
from bookstore.staff.merging.merges import merge_books
from recommendations.shelves import ShelfKey, ShelfKind, Shelves, Viewer
from recommendations.snapshot import take_snapshot
from tests.api.clients import Api, ok
from tests.factories import make_book, make_reader, rate
from tests.shops import make_small_shop

pytestmark = pytest.mark.django_db


@pytest.fixture
def ann(client, settings, tmp_path):
    settings.API_CALLS_FILE = tmp_path / "calls.sqlite3"
    reader = make_reader("ann", external_id="7")
    client.force_login(reader.user)
    return reader


def buy(reader, book, quantity=1):
    sale = SaleRow(book_id=book.pk, item=book.title, reader=reader.external_id, quantity=quantity)
    record_sales(rows=[sale])


def test_a_marked_book_leaves_the_shelves_as_if_it_had_never_been_had(ann):
    shop, api = make_small_shop(readers_per_genre=4), Api.with_key(feedback=True)
    gift = shop.fantasy[0]

    def offered(**options):
        shelves = Shelves(Viewer.of_reader(ann, **options), exclude=[gift.pk])
        return [item.book.id for item in shelves.get(ShelfKey(ShelfKind.FOR_YOU), 8).items]

    def trained_on():
        activity = take_snapshot().activity
        return set(activity.reader_ids[activity.book_ids == gift.pk].tolist())

    rate(ann, shop.romance[0])
    before, others = offered(), trained_on()
    rate(ann, gift)
    buy(ann, gift)
    with_gift = offered()
    assert with_gift != before

    ok(api.put("/readers/7/not-for-me/dragon-0/", None))
    assert offered() == offered(viewed=[gift.pk]) == before
    assert trained_on() == others != set()
    everything = Shelves(Viewer.of_reader(ann)).get(ShelfKey(ShelfKind.POPULAR), 50).items
    assert gift.pk not in [item.book.id for item in everything]
    assert [row["book_id"] for row in api.read("/readers/7/not-for-me/")["results"]] == ["dragon-0"]
    assert api.read("/readers/7/ratings/dragon-0/")["stars"] == 5

    assert api.delete("/readers/7/not-for-me/dragon-0/").status_code == 204
    assert offered() == with_gift
    assert trained_on() == {*others, ann.pk}


def test_a_purchase_is_marked_on_its_page_and_listed(ann, client):
    gift, refunded, other = (make_book(title) for title in ("Moon <b>", "Refunded", "Other"))
    for book, quantity in [(gift, 1), (gift, 2), (refunded, 1), (refunded, -1)]:
        buy(ann, book, quantity)
    assert 'name="mark"' not in client.get(other.get_absolute_url()).text
    assert f'name="mark" value="{gift.pk}"' in client.get(gift.get_absolute_url()).text
    for sort in ("recent", "title", "author", "newest"):
        page = client.get("/my/books/bought/", {"sort": sort, "q": "o"})
        assert list(page.context["books"]) == [gift.pk]
    assert ("bought", "Bought or borrowed", 1) in page.context["tabs"]
    assert "Moon <b>" not in page.text

    client.post("/my/not-for-me/", {"mark": gift.pk})
    for address in ("/my/books/not-for-me/", "/my/books/bought/", gift.get_absolute_url()):
        assert f'name="unmark" value="{gift.pk}"' in client.get(address).text
    client.post("/my/not-for-me/", {"unmark": gift.pk})
    assert not ann.not_for_me.exists()
    for wrong in ("", "x", "9" * 30, "999"):
        assert client.post("/my/not-for-me/", {"mark": wrong}).status_code == 404


def test_a_mark_follows_a_merge_is_in_the_download_and_goes_with_the_reader(ann):
    loser, survivor = make_book("Moon, again"), make_book("Moon")
    ann.not_for_me.add(loser)
    merge_books(loser=loser, survivor=survivor)
    assert personal_details(ann)["not_for_me"] == ["Moon"]
    delete_reader(reader=ann)
    assert not Reader.not_for_me.through.objects.exists()
