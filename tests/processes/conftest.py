import pytest

from tests.real_shop import RealShop
from tests.servers import Postgres, Redis


@pytest.fixture(scope="module")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture
def redis():
    with Redis() as server:
        yield server


@pytest.fixture
def embedded(tmp_path):
    with RealShop(tmp_path / "embedded") as shop:
        yield shop


@pytest.fixture
def production(tmp_path, postgres, redis):
    servers = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url}
    with RealShop(tmp_path / "production", **servers) as shop:
        yield shop


@pytest.fixture(params=["embedded", "production"])
def shop(request):
    return request.getfixturevalue(request.param)
