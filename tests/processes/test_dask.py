"""Builds on a real `dask scheduler` with two workers."""

import os
import subprocess
import sys

import pytest
from distributed import Client

from bookstore.core.jobs import run_now
from bookstore.core.serving.ports import is_listening
from bookstore.staff.dashboard.troubles import troubles
from recommendations.building import rebuild_model
from recommendations.engine import cluster
from recommendations.engine.blocks import Threads, computing_on
from recommendations.engine.build import build
from recommendations.models import LiveModel
from tests.engine.shops import genre_shop
from tests.real_shop import CHECKOUT
from tests.servers import free_port, wait_until
from tests.shops import make_small_shop
from tests.small_blocks import use_small_blocks


class Dask:
    def __init__(self, folder):
        self.folder, self.port, self.workers = folder, free_port(), []
        self.address = f"tcp://127.0.0.1:{self.port}"
        self.scheduler = self._launch("scheduler", "--port", str(self.port))
        wait_until(lambda: is_listening("127.0.0.1", self.port), "the scheduler")

    def _launch(self, *arguments):
        private = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
        return subprocess.Popen(
            [sys.executable, "-m", "dask", *arguments, *private],
            cwd=self.folder,
            env=os.environ | {"PYTHONPATH": str(CHECKOUT)},
        )

    def have_workers(self, count):
        self.workers = [worker for worker in self.workers if worker.poll() is None]
        options = ("--nthreads", "1", "--no-nanny", "--preload", "tests.processes.dask_preload")
        while len(self.workers) < count:
            self.workers.append(self._launch("worker", self.address, *options))
        while len(self.workers) > count:
            self.workers[-1].kill()
            self.workers.pop().wait()
        with Client(self.address, set_as_default=False) as client:
            wait_until(lambda: len(client.nthreads()) == count, "the workers")

    def stop(self):
        for process in (*self.workers, self.scheduler):
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    running = Dask(tmp_path_factory.mktemp("dask"))
    yield running
    running.stop()


@pytest.fixture
def builds_as_threads_do(monkeypatch):
    shop = genre_shop()
    use_small_blocks(monkeypatch.setattr)

    def arrays(executor, progress=lambda stage, done: None):
        with computing_on(executor):
            built = build(shop.data, shop.options, progress)
        return {name: array.tobytes() for name, array in built.items()}

    return lambda *how: arrays(*how) == arrays(Threads())


def test_two_workers_share_every_kind_of_block(dask, builds_as_threads_do):
    dask.have_workers(2)
    executor = cluster.Cluster(dask.address)
    assert builds_as_threads_do(executor)
    assert not executor.fault
    _, blocks, pids = zip(*(f.name.split("-") for f in dask.folder.glob("ran-*")), strict=True)
    assert set(blocks) == {"top_products_block", "ease_block", "books_within_block"}
    assert set(pids) == {str(worker.pid) for worker in dask.workers}


def test_a_rebuild_uses_the_cluster_that_is_set(dask, db, settings, monkeypatch):
    dask.have_workers(2)
    make_small_shop(books_per_genre=40, readers_per_genre=10, model=False)
    use_small_blocks(monkeypatch.setattr)
    settings.DASK_SCHEDULER = dask.address
    built = run_now(rebuild_model, {})
    assert built["published"]
    assert built["cluster_blocks"]
    assert not any("Dask" in trouble for trouble in troubles(LiveModel.load()))


def test_workers_of_another_release_compute_nothing(dask, builds_as_threads_do, monkeypatch):
    dask.have_workers(2)
    monkeypatch.setattr(cluster, "RELEASE", "another")
    executor = cluster.Cluster(dask.address)
    assert builds_as_threads_do(executor)
    assert "another release" in executor.fault
    assert not executor.blocks_computed


@pytest.mark.parametrize("workers", [2, 1])
def test_a_worker_killed_in_a_block_changes_nothing(dask, builds_as_threads_do, workers):
    """The other one takes over its blocks. After the last, the build finishes by itself."""
    dask.have_workers(workers)
    (dask.folder / "kill-one").touch()
    executor = cluster.Cluster(dask.address)
    assert builds_as_threads_do(executor)
    assert sum(worker.poll() is None for worker in dask.workers) == workers - 1
    assert bool(executor.fault) == (workers == 1)


def test_a_scheduler_without_workers_is_not_waited_for(dask, builds_as_threads_do):
    dask.have_workers(0)
    executor = cluster.Cluster(dask.address)
    assert "has no workers" in executor.fault
    assert builds_as_threads_do(executor)


def test_a_scheduler_killed_in_a_build_changes_nothing(tmp_path, builds_as_threads_do, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 2)
    dask = Dask(tmp_path)
    try:
        dask.have_workers(1)
        executor = cluster.Cluster(dask.address)
        assert not executor.fault
        assert builds_as_threads_do(
            executor, lambda stage, done: stage == "book vectors" and dask.scheduler.kill()
        )
        assert executor.fault
    finally:
        dask.stop()


def test_an_unreachable_cluster_means_a_local_build_and_a_line_on_the_dashboard(
    admin_client, settings, monkeypatch
):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    settings.DASK_SCHEDULER = f"tcp://127.0.0.1:{free_port()}"
    make_small_shop(books_per_genre=8, readers_per_genre=4, model=False)
    assert run_now(rebuild_model, {})["published"]
    page = admin_client.get("/admin/dashboard/").text
    assert "had to do without the Dask cluster" in page
    assert settings.DASK_SCHEDULER in page
