import pytest

from tests.api.clients import Api


@pytest.fixture(autouse=True)
def _own_call_counts(settings, tmp_path):
    settings.API_CALLS_FILE = tmp_path / "calls.sqlite3"


@pytest.fixture
def nobody(db):
    return Api()


@pytest.fixture
def back_end(db):
    return Api.with_key(feedback=True, catalogue=True)
