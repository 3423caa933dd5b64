import signal
import time
from concurrent.futures import ThreadPoolExecutor

import psycopg
import requests
from redis import Redis

from bookstore.operations.connections import SECONDS_OF_PATIENCE
from tests.real_shop import sign_in
from tests.servers import wait_until

PASSWORD = "a password for tests"


def make_administrator(shop):
    options = ["--noinput", "--username=owner", "--email=owner@example.org"]
    shop.run("createsuperuser", *options, DJANGO_SUPERUSER_PASSWORD=PASSWORD)


def health(shop):
    return shop.get("/health/ready/").json()


def test_the_shop_works_without_redis_and_work_resumes_by_itself(production, redis):
    production.stock()
    make_administrator(production)
    production.serve()
    faults = [
        (lambda: Redis.from_url(redis.url).flushall(), lambda: None),
        (
            lambda: redis.process.send_signal(signal.SIGSTOP),
            lambda: redis.process.send_signal(signal.SIGCONT),
        ),
        (redis.stop, redis.start),
    ]
    wait_until(lambda: health(production)["status"] == "ok", "the workers")
    for book, (damage, mend) in enumerate(faults, start=1):
        before = production.model_version()
        damage()
        with requests.Session() as session:
            assert sign_in(session, production.url, "owner", PASSWORD).status_code == 302
            assert session.get(production.url, timeout=30).ok
        assert production.rate("newcomer", book).ok
        assert health(production)["broker"] == ("ok" if book == 1 else "down")
        mend()
        wait_until(lambda before=before: production.model_version() > before, "work to resume")
    assert "DeprecationWarning" not in production.log()


def test_a_database_restart_gives_503_and_then_heals(production, postgres):
    production.stock()
    production.serve()
    before = production.model_version()
    postgres.stop()
    try:
        page = production.get("/", cookies={"sessionid": "a" * 32})
        assert (page.status_code, page.headers["Retry-After"]) == (503, "5")
        assert "cannot reach its database" in page.text
        assert production.rate("newcomer", 1).status_code == 503
        assert production.get("/health/ready/").status_code == 503
        assert production.get("/health/live/").ok
    finally:
        postgres.start()
    assert [production.get("/").status_code for _ in range(8)] == [200] * 8
    assert production.rate("newcomer", 1).ok
    wait_until(lambda: production.model_version() > before, "the workers to carry on")


def test_a_frozen_database_gives_503_and_a_slow_one_is_waited_for(production, postgres):
    production.stock()
    production.environment["GRUNDY_WEB_THREADS"] = "2"
    production.serve("web")
    with ThreadPoolExecutor(12) as visitors:

        def visit():
            return [page.status_code for page in visitors.map(production.get, ["/"] * 12)]

        assert visit() == [200] * 12
        with postgres.frozen():
            assert visit() == [503] * 12
            assert "cannot reach its database" in production.get("/").text
            assert production.rate("newcomer", 1).json()["status"] == 503
            assert health(production)["database"] == "down"
        wait_until(lambda: visit() == [200] * 12, "the site to recover")

        # A busy server: a query waits for a lock, and no new connection is taken.
        with (
            psycopg.connect(production.environment["DATABASE_URL"]) as other_work,
            postgres.frozen(sessions_too=False),
        ):
            other_work.execute("LOCK readers_rating")
            rating = visitors.submit(production.rate, "newcomer", 1)
            time.sleep(SECONDS_OF_PATIENCE + 2)
            assert not rating.done()
            assert health(production)["database"] == "ok"
        assert rating.result().ok


def test_sign_in_limits_hold_across_processes(embedded):
    embedded.run("migrate")
    make_administrator(embedded)
    first = embedded.serve("web")
    with requests.Session() as session:
        for _ in range(5):
            sign_in(session, embedded.url, "owner", "a wrong guess")
    embedded.kill(first)
    embedded.serve("web")
    with requests.Session() as session:
        assert "Too many" in sign_in(session, embedded.url, "owner", PASSWORD).text
