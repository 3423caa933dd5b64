import csv

import pytest
from django.core.management import CommandError, call_command

from recommendations.shelves import Audience, Kind, ShelfKey, Shelves
from tests.shops import make_small_shop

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
        shelf = Shelves(Audience.of_reader(reader)).get(ShelfKey.of_strategy(strategy), 10)
        theirs = [row["book_id"] for row in rows if row["user_id"] == reader.external_id]
        assert theirs == public_ids(shelf) != []


def test_exported_similar_books_are_the_shelves_that_the_api_shows(tmp_path):
    book = make_small_shop().romance[4]
    rows = exported("export_similar", tmp_path / "out.csv", "--limit", "3")
    shelf = Shelves(Audience.visitor()).get(ShelfKey(Kind.SIMILAR, book.pk), 3)
    assert len(rows) == 3 * 32
    assert [r["similar_book_id"] for r in rows if r["book_id"] == book.public_id] == public_ids(
        shelf
    )


def test_exporting_before_any_build_says_what_to_do(tmp_path):
    with pytest.raises(CommandError, match="grundy rebuild"):
        call_command("export_recommendations", str(tmp_path / "out.csv"))
