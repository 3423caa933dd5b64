"""Shelves that are the same for everyone: kept in the process, and cached by others."""

from datetime import timedelta

import pytest
from cachetools import LRUCache
from django.utils import timezone

from bookstore.api.access import throttling
from bookstore.api.shelves import kept
from bookstore.catalog.models import Book
from bookstore.catalog.refresh import refresh_books
from bookstore.core.models import Revision, Shop
from recommendations import engagement
from recommendations.models import ShelfDay, StaffShelf
from tests.api.clients import Api, ids
from tests.factories import make_reader, rate
from tests.shops import build_model, make_small_shop

SIMILAR = "/books/dragon-0/similar/"


@pytest.fixture
def shop(db):
    engagement.flush()
    ShelfDay.objects.all().delete()
    return make_small_shop(books_per_genre=6, readers_per_genre=3)


def test_a_kept_answer_costs_one_query_and_follows_every_change(
    shop, nobody, django_assert_num_queries
):
    first = nobody.read(SIMILAR)
    with django_assert_num_queries(1):
        again = nobody.read(SIMILAR)
    assert again.pop("recommendation_id") != first.pop("recommendation_id")
    assert again == first

    hidden = Book.objects.filter(public_id=ids(first["results"])[0])
    hidden.update(hidden=True)
    refresh_books([hidden.get().pk])
    assert hidden.get().public_id not in ids(nobody.read(SIMILAR)["results"])
    Shop(buy_url="https://shop.example/{book_id}").save()
    assert nobody.read(SIMILAR)["results"][0]["book"]["product_url"]
    rate(make_reader(), shop.fantasy[0])
    build_model()
    assert nobody.read(SIMILAR)["model_version"] > first["model_version"]
    Book.objects.filter(pk=shop.fantasy[0].pk).update(hidden=True)
    refresh_books([shop.fantasy[0].pk])
    assert nobody.get(SIMILAR).status_code == 404


def test_counts_of_ratings_are_at_most_a_minute_behind(shop, nobody, monkeypatch):
    book = nobody.read(SIMILAR)["results"][0]["book"]
    rate(make_reader(), Book.objects.get(public_id=book["id"]))
    later = kept.monotonic() + 61
    monkeypatch.setattr(kept, "monotonic", lambda: later)
    assert nobody.read(SIMILAR)["results"][0]["book"]["rating_count"] == book["rating_count"] + 1


def test_a_staff_shelf_ends_on_its_day(shop, nobody, monkeypatch):
    today = timezone.localdate()
    shelf = StaffShelf.objects.create(title="Ours", slug="ours", ends_on=today)
    shelf.picks.create(book=shop.romance[0])
    Revision.bump(Revision.Topic.DISPLAY)
    assert nobody.read("/shelves/")["shelves"][0]["title"] == "Ours"
    monkeypatch.setattr(timezone, "localdate", lambda: today + timedelta(days=1))
    assert nobody.read("/shelves/")["shelves"][0]["title"] != "Ours"


def test_what_is_kept_stays_within_its_bytes(shop, nobody, monkeypatch):
    entries = LRUCache(6000, getsizeof=kept._entries.getsizeof)
    monkeypatch.setattr(kept, "_entries", entries)
    for limit in range(1, 13):
        assert len(nobody.read("/shelves/popular/", limit=limit)["results"]) == limit
    assert 0 < sum(len(entry.compressed) for entry in entries.values()) < 6000
    assert len(entries) < 12


def test_public_shelves_may_be_cached_for_a_minute_and_personal_ones_never(shop, nobody):
    for address in (SIMILAR, "/shelves/", "/shelves/popular/"):
        answer = nobody.get(address)
        assert answer["Cache-Control"] == "public, max-age=60"
        assert {"authorization", "origin"} <= set(answer["Vary"].lower().split(", "))
        assert not answer.cookies
        again = Api(**{"If-None-Match": answer["ETag"]})
        assert again.get(address).status_code == 304
        changed = Shop.load()
        changed.buy_url = f"https://shop.example{address}{{book_id}}"
        changed.save()
        assert again.get(address).status_code == 200

    fan = Api.with_signature("fantasy-fan-0")
    for address in (SIMILAR, "/shelves/popular/", "/me/shelves/for-you/"):
        answer = fan.get(address)
        assert (answer["Cache-Control"], answer.get("ETag")) == ("no-store", None)
        assert "dragon-1" not in ids(answer.json()["results"]), "They have read it."
    assert "dragon-1" in ids(nobody.read(SIMILAR)["results"])


def test_visitors_who_share_a_cached_answer_are_each_counted(shop, nobody):
    shelf = nobody.read(SIMILAR, count_view=False)
    assert nobody.read(SIMILAR, count_view=False) == shelf
    for visit in ("a", "a", "b"):
        for outcome in ("shown", "clicked"):
            report = {"recommendation_id": shelf["recommendation_id"], "outcome": outcome}
            assert nobody.post("/clicks/", report | {"visit": visit}).status_code == 204
    nobody.read(SIMILAR)
    nobody.read(SIMILAR)
    engagement.flush()
    assert list(ShelfDay.objects.values_list("shelf", "shown", "clicked")) == [("similar", 4, 2)]


def test_one_address_may_fetch_ten_times_as_many_shelves(shop, nobody, settings, monkeypatch):
    settings.API_CALLS_PER_MINUTE = settings.API_CALLS_PER_MINUTE | {"anonymous": 1}
    monkeypatch.setattr(throttling, "time", lambda: 6000)
    assert [nobody.get(SIMILAR).status_code for _ in range(11)] == [200] * 10 + [429]
    assert [nobody.get("/genres/").status_code for _ in range(2)] == [200, 429]
