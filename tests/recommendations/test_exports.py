import csv
import os
import signal
import sys

import pytest
from django.core.management import CommandError, call_command

from bookstore.core.errors import Refusal
from recommendations import exports
from recommendations.processes import on_every_core
from recommendations.shelves import ShelfKey, ShelfKind, Shelves, Viewer
from tests.factories import make_book, make_reader
from tests.importing.samples import isbn
from tests.shops import build_model, make_small_shop

pytestmark = pytest.mark.django_db


def exported(command, path, *options):
    call_command(command, str(path), *options)
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def public_ids(shelf):
    return [item.book.public_id for item in shelf.items]


@pytest.mark.parametrize("strategy", ["hybrid", "item", "popular"])
def test_exported_recommendations_are_the_shelves_that_pages_show(tmp_path, strategy):
    shop = make_small_shop()
    rows = exported("export_recommendations", tmp_path / "out.csv", "--strategy", strategy)
    for reader in shop.fantasy_fans + shop.romance_fans:
        shelf = Shelves(Viewer.of_reader(reader)).get(ShelfKey.of_strategy(strategy), 10)
        theirs = [row["book_id"] for row in rows if row["user_id"] == reader.external_id]
        assert theirs == public_ids(shelf) != []


def test_the_export_ends_with_what_a_mailing_service_needs(tmp_path, settings):
    settings.PUBLIC_URL = "https://books.example"
    sold_out = {"isbn": isbn(1), "price": 5, "quantity": 0}
    on_offer = {"isbn": isbn(2), "price": "8.5", "product_url": "https://shop.example/a"}
    make_book("A", cover="covers/a.jpg", editions=[sold_out, on_offer])
    bare = make_book("B")
    make_reader()
    build_model()
    rows = exported("export_recommendations", tmp_path / "out.csv")
    assert list(rows[0])[7:] == ["reason", "isbn", "price", "cover_url", "url"]
    assert {row["title"]: list(row.values())[8:] for row in rows} == {
        "A": [
            isbn(2),
            "8.50",
            "https://books.example/media/covers/a.jpg",
            "https://shop.example/a",
        ],
        "B": ["", "", "", f"https://books.example/books/{bare.pk}/b/"],
    }


def test_exported_similar_books_are_the_shelves_that_the_api_shows(tmp_path):
    book = make_small_shop().romance[4]
    rows = exported("export_similar", tmp_path / "out.csv", "--limit", "3")
    shelf = Shelves(Viewer.visitor()).get(ShelfKey(ShelfKind.SIMILAR, book.pk), 3)
    assert len(rows) == 3 * 32
    assert [r["similar_book_id"] for r in rows if r["book_id"] == book.public_id] == public_ids(
        shelf
    )


@pytest.fixture
def two_cores(monkeypatch, transactional_db):
    if sys.platform != "linux":
        pytest.skip("Only a fork finds the tests' database")
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1})


@pytest.mark.parametrize("command", ["export_recommendations", "export_similar"])
def test_several_processes_write_the_same_file_as_one(tmp_path, monkeypatch, two_cores, command):
    make_small_shop()
    by_one = exported(command, tmp_path / "one.csv")
    monkeypatch.setattr(exports, "SHELVES_PER_BATCH", 2)
    assert exported(command, tmp_path / "several.csv") == by_one != []


def die_away_from(parent):
    if os.getpid() != parent:
        os.kill(os.getpid(), signal.SIGKILL)


def test_a_process_that_is_killed_ends_the_export_with_a_message(two_cores):
    with pytest.raises(Refusal, match="was stopped"):
        list(on_every_core(die_away_from, [os.getpid()] * 4))


def test_an_export_keeps_to_the_cores_that_it_may_use(two_cores, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0})
    assert list(on_every_core(die_away_from, [os.getpid()] * 4)) == [None] * 4


def test_exporting_before_any_build_says_what_to_do(tmp_path):
    with pytest.raises(CommandError, match="grundy rebuild"):
        call_command("export_recommendations", str(tmp_path / "out.csv"))
