"""A routine rebuild by one single-threaded Celery worker, and by two.

Each has a core and a data folder of its own, as on separate machines. They share the database,
Redis and the model storage.
"""

import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from celery import Celery
from django.conf import settings
from redis import Redis

from benchmarks.harness import Bench, free_port
from bookstore.core.models import Job
from bookstore.core.serving.ports import is_listening
from bookstore.core.serving.services import services_for
from recommendations.models import ModelVersion

NAME = "a routine rebuild by two single-threaded workers"
SOONER = 1.5


def run(bench: Bench) -> None:
    if not shutil.which("redis-server"):
        bench.report(NAME, "skipped: redis-server is not installed")
        return
    rounds = max(1, bench.calls // 100)
    with _redis() as url, _worker(bench, url, 0):
        with _worker(bench, url, 1):
            _wait(lambda: _idle_workers(url) == 2, "the workers to start")
            _rebuild(url)  # Until both have loaded their code.
            by_two = [_rebuild(url) for _ in range(rounds)]
        by_one = [_rebuild(url) for _ in range(rounds)]
    digests = [digests for _, digests in by_one + by_two]
    if differing := {name for other in digests for name, _ in other ^ digests[0]}:
        raise RuntimeError(f"The models differ in {', '.join(sorted(differing))}")
    one, two = (
        statistics.median((job.finished_at - job.started_at).total_seconds() for job, _ in runs)
        for runs in (by_one, by_two)
    )
    helped = by_two[-1][0].result["blocks_from_helpers"]
    bench.report(
        NAME,
        f"{two:.1f} s, {helped} blocks by the second; the same {len(digests[0])} digests",
        f"one worker {one:.1f} s",
        two / one,
        round(1 / SOONER, 3) if helped else None,  # A small shop's build is not shared.
    )


def _rebuild(url: str) -> tuple[Any, set[tuple[str, str]]]:
    """The finished job, and the digest of each array but the one that says when it ran."""
    job = Job.objects.create(
        handler="recommendations.building.rebuild_model", parameters={"routine": True}
    )
    with Celery(broker=url, set_as_current=False) as app:
        app.send_task("bookstore.core.tasks.run_job", [job.pk], queue=job.queue)
    _wait(lambda: job.refresh_from_db() or job.is_finished, "the rebuild", seconds=3600)
    if job.error:
        raise RuntimeError(job.error)
    arrays = ModelVersion.objects.get(pk=job.result["version"]).arrays
    return job, {(name, stored["digest"]) for name, stored in arrays.items() if name != "taken_at"}


@contextmanager
def _redis() -> Iterator[str]:
    port = free_port()
    with _running(["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]):
        _wait(lambda: is_listening("127.0.0.1", port), "Redis")
        yield f"redis://127.0.0.1:{port}/0"


def _worker(bench: Bench, url: str, number: int) -> AbstractContextManager[None]:
    folder = bench.folder / f"worker-{number}"
    folder.mkdir()
    (folder / "models").symlink_to(settings.DATA_DIR / "models")
    file = settings.DATABASES["default"]["NAME"]
    variables = os.environ | {
        "GRUNDY_DATA_DIR": str(folder),
        "GRUNDY_BUILD_THREADS": "1",
        "DATABASE_URL": os.environ["DATABASE_URL"] or f"sqlite:///{file}",
        "REDIS_URL": url,
    }
    heavy = services_for(["worker"], host="", port=0)[-1]

    def keep_to_one_core() -> None:
        if hasattr(os, "sched_setaffinity"):
            cores = sorted(os.sched_getaffinity(0))
            os.sched_setaffinity(0, [cores[number % len(cores)]])

    command = [sys.executable, "-m", *heavy.module_and_arguments]
    return _running(command, env=variables, preexec_fn=keep_to_one_core)


@contextmanager
def _running(command: list[str], **options: Any) -> Iterator[None]:
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, **options) as process:
        try:
            yield
        finally:
            process.kill()


def _idle_workers(url: str) -> int:
    with Redis.from_url(url) as redis:
        return sum(client["cmd"] == "brpop" for client in redis.client_list())


def _wait(condition: Callable[[], object], what: str, seconds: float = 120) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"Gave up waiting for {what}")
        time.sleep(0.2)
