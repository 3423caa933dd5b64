import pytest

from tests.factories import make_book, make_reader


@pytest.fixture
def reader(db):
    return make_reader("ada")


@pytest.fixture
def emma(db):
    return make_book("Emma", authors=["Jane Austen"], year=1815)
