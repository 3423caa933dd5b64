"""Real workers with data folders of their own, which share PostgreSQL, Redis and the storage."""

import psycopg
import pytest
from celery import Celery
from redis import Redis

from tests.real_shop import CHECKOUT, RealShop
from tests.servers import Redis as RedisServer
from tests.servers import wait_until

QUEUE_JOB = """
INSERT INTO core_job (handler, parameters, queue, key, state, attempt, due_at, stage, progress,
                      checkpoint, result, error, created_at)
VALUES ('recommendations.building.{}', '{{}}', 'heavy', '', 'queued', 0, now(), '', 0, '{{}}',
        '{{}}', '', now())
RETURNING id
"""


class Cluster:
    def __init__(self, shop):
        self.shop, self.folder, self.url = shop, shop.folder, shop.environment["REDIS_URL"]
        self.models = shop.folder / "data" / "models"

    def start_worker(self):
        data = self.folder / f"worker-{len(self.shop.processes)}"
        data.mkdir()
        (data / "models").symlink_to(self.models)
        self.shop.environment |= {"GRUNDY_DATA_DIR": str(data), "PYTHONPATH": str(CHECKOUT)}
        self.shop.command = (self.shop.command[0], "-m", "celery", "--app=bookstore.celery")
        return self.shop.launch(
            *("worker", "--queues=heavy", "--concurrency=2", "--without-mingle"),
            *("--without-gossip", "--include=tests.processes.staged_worker"),
        )

    def queue(self, handler, messages=1):
        with psycopg.connect(self.shop.environment["DATABASE_URL"]) as database:
            [job] = database.execute(QUEUE_JOB.format(handler)).fetchone()
        with Celery(broker=self.url, set_as_current=False) as app:
            for _ in range(messages):
                app.send_task("bookstore.core.tasks.run_job", [job], queue="heavy")
        return job

    def wait_for(self, job, *states):
        sql = f"SELECT state, result, error FROM core_job WHERE id = {job}"
        wait_until(lambda: self.shop.query(sql)[0][0] in (*states, "failed"), f"job {job}")
        [(_, result, error)] = self.shop.query(sql)
        assert not error
        return result

    def digests_from(self, job):
        version = self.wait_for(job, "done")["version"]
        sql = f"SELECT arrays FROM recommendations_modelversion WHERE id = {version}"
        [(arrays,)] = self.shop.query(sql)
        return {name: stored["digest"] for name, stored in arrays.items() if name != "taken_at"}

    def cue(self, *names):
        for name in ("alone", "hold", "holding"):
            if name in names:
                (self.folder / name).touch()
            else:
                (self.folder / name).unlink(missing_ok=True)

    def rebuild_until_a_helper_holds_a_block(self):
        """The job, and the helper's process."""
        self.cue("hold")
        job = self.queue("rebuild_model")
        holding = self.folder / "holding"
        pid = int(wait_until(lambda: holding.exists() and holding.read_text(), "a helper"))
        assert self.scratch_files()
        return job, next(process for process in self.shop.processes if process.pid == pid)

    def workers(self):
        return [process for process in self.shop.processes if process.poll() is None]

    def scratch_files(self):
        return list(self.models.glob("scratch-*"))


@pytest.fixture(scope="module")
def one_worker(tmp_path_factory, postgres):
    """With the digests of the model that one worker builds alone, as `expected`."""
    with RedisServer() as redis:
        variables = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url}
        variables |= {"GRUNDY_BUILD_THREADS": "1", "GRUNDY_JOB_LEASE_SECONDS": "60"}
        with RealShop(tmp_path_factory.mktemp("cluster"), **variables) as shop:
            shop.stock()
            cluster = Cluster(shop)
            cluster.cue("alone")
            cluster.start_worker()
            cluster.expected = cluster.digests_from(cluster.queue("rebuild_model"))
            yield cluster


@pytest.fixture
def cluster(one_worker):
    while len(one_worker.workers()) < 2:
        one_worker.start_worker()
    one_worker.cue()
    yield one_worker
    one_worker.cue("alone")
    wait_until(lambda: not one_worker.scratch_files(), "the scratch files to go")


def test_two_workers_build_the_same_model_as_one_though_every_message_comes_twice(cluster):
    earlier = cluster.shop.log()
    assert cluster.digests_from(cluster.queue("rebuild_model", messages=2)) == cluster.expected
    helped = {file.name.removeprefix("helped-") for file in cluster.folder.glob("helped-*")}
    assert helped == {"opinions_block", "top_products_block", "ease_block", "books_within_block"}
    assert "Traceback" not in cluster.shop.log().removeprefix(earlier)


def test_a_helper_that_is_killed_changes_nothing(cluster):
    job, helper = cluster.rebuild_until_a_helper_holds_a_block()
    cluster.shop.kill(helper)
    cluster.cue("alone")
    assert cluster.digests_from(job) == cluster.expected


def test_redis_losing_everything_changes_nothing(cluster):
    job, _ = cluster.rebuild_until_a_helper_holds_a_block()
    with Redis.from_url(cluster.url) as redis:
        redis.flushall()
    cluster.cue("alone")
    assert cluster.digests_from(job) == cluster.expected


def test_a_helper_cleans_up_after_a_leader_that_is_killed(cluster):
    _, helper = cluster.rebuild_until_a_helper_holds_a_block()
    [leader] = set(cluster.workers()) - {helper}
    cluster.shop.kill(leader)
    cluster.cue()
    wait_until(lambda: not cluster.scratch_files(), "the scratch files to go")
