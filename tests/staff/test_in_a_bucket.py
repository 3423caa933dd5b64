"""The back office, when covers, uploads and models are kept in S3 and not on a disk."""

from datetime import timedelta

import pytest
from django.core.files.storage import storages

from bookstore.catalog.models import Book
from bookstore.staff.merging.mergeables import merge_url
from recommendations import store
from recommendations.building import HELD
from recommendations.live import live_model
from recommendations.models import LiveModel
from recommendations.publishing import stored_paths
from recommendations.shelves import ShelfKey, ShelfKind, Shelves, Viewer
from tests.factories import make_book, rate
from tests.importing.orders import SHOPIFY, stock
from tests.servers import Bucket
from tests.shops import build_model, make_small_shop
from tests.staff.forms import saved
from tests.staff.test_covers import picture, upload
from tests.staff.test_imports import Wizard

FOLDERS = {"default": "media", "uploads": "uploads", "models": "models"}


@pytest.fixture(scope="module")
def server():
    with Bucket() as bucket:
        yield bucket


@pytest.fixture
def bucket(server, settings, monkeypatch):
    for name, value in server.variables.items():
        monkeypatch.setenv(name, value)
    options = {"bucket_name": server.name, "endpoint_url": server.url, "file_overwrite": False}
    settings.STORAGES = settings.STORAGES | {
        name: {"BACKEND": "bookstore.core.s3.PrivateBucket", "OPTIONS": options | {"location": at}}
        for name, at in FOLDERS.items()
    }
    return server


def test_covers_are_served_merged_replaced_and_deleted(
    bucket, editor, client, django_capture_on_commit_callbacks
):
    bare, first, second = make_book(), make_book(), make_book()
    for book, size in [(first, (20, 30)), (second, (40, 60))]:
        upload(saved, editor, book, picture(size))
    cover = Book.objects.get(pk=first.pk).cover
    assert len(bucket.keys("media")) == 2

    with django_capture_on_commit_callbacks(execute=True):
        editor.post(merge_url("book", [bare.pk, first.pk, second.pk]), {"survivor": bare.pk})
    assert bucket.keys("media") == [cover.name]
    assert cover.url in client.get(bare.get_absolute_url()).text
    assert client.get(cover.url).getvalue().startswith(b"RIFF")

    with django_capture_on_commit_callbacks(execute=True):
        upload(saved, editor, bare, picture((9, 9)))
    assert client.get(cover.url).status_code == 404
    assert bucket.keys("media") == [Book.objects.get().cover.name]
    with django_capture_on_commit_callbacks(execute=True):
        editor.post(f"/admin/catalog/book/{bare.pk}/delete/", {"post": "yes"})
    assert bucket.keys("media") == []


def test_a_file_is_imported_reported_on_and_discarded(bucket, owner, run_queued_jobs):
    wizard = Wizard(owner, run_queued_jobs, "Title,Author\nEmma,Austen\nMort,Pratchett\n,Nobody\n")
    wizard.run()
    assert Book.objects.count() == 2
    assert b"Nobody" in owner.get(f"{wizard.url}refused.csv").getvalue()
    assert len(bucket.keys("uploads")) == 2
    owner.post(wizard.url, {"discard": ""})
    assert bucket.keys("uploads") == []


def test_customers_addresses_do_not_stay_in_the_bucket(bucket, owner, run_queued_jobs):
    stock()
    wizard = Wizard(owner, run_queued_jobs, SHOPIFY, "ratings")
    wizard.run()
    assert "@" in SHOPIFY
    assert Book.objects.filter(copies_sold__gt=0).exists()
    assert bucket.keys("uploads")
    assert not any(b"@" in storages["uploads"].open(key).read() for key in bucket.keys("uploads"))
    owner.post(wizard.url, {"discard": ""})


def test_a_held_model_is_fetched_from_the_bucket_and_no_build_replaces_it(
    bucket, owner, monkeypatch
):
    shop = make_small_shop(books_per_genre=6, readers_per_genre=2)
    fan, first = shop.fantasy_fans[0], LiveModel.load().version_id
    rate(fan, shop.romance[0])
    build_model()
    assert LiveModel.load().version_id != first
    store.keep_only_local_copies([])  # As on a host that has only just started.

    owner.post("/admin/dashboard/", {"order": "return"})

    assert live_model(patient=True).version == first
    assert Shelves(Viewer.of_reader(fan)).get(ShelfKey(ShelfKind.FOR_YOU), 3).items
    assert HELD in owner.post("/admin/dashboard/", {"order": "rebuild"}, follow=True).text
    bucket.files.put_object(Key="models/left-by-a-crash.npy")
    monkeypatch.setattr(store, "ORPHAN_AGE", timedelta(seconds=-5))
    store.delete_orphans(stored_paths())
    assert set(bucket.keys("models")) == stored_paths()
