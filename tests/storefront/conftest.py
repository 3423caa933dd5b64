import pytest

from recommendations import engagement
from recommendations.models import ShelfDay
from tests.factories import make_reader
from tests.shops import make_small_shop


@pytest.fixture
def ann(db, client):
    """A reader for whom `client` is signed in."""
    reader = make_reader("ann")
    client.force_login(reader.user)
    return reader


@pytest.fixture
def small_shop(db):
    return make_small_shop(readers_per_genre=4)


@pytest.fixture
def shelf_counts(db):
    """Gives (shown, clicked, wanted, rated) by shelf, counted from now."""

    def counts():
        engagement.flush()
        rows = ShelfDay.objects.values_list("shelf", "shown", "clicked", "wanted", "rated")
        return {shelf: tuple(numbers) for shelf, *numbers in rows}

    engagement.flush()
    ShelfDay.objects.all().delete()
    return counts
