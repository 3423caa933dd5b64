"""A routine rebuild on a Dask cluster of one single-threaded worker, and of two.

This process runs the rebuild, as a Celery worker would. It and the scheduler share the machine's
cores with the Dask workers, so with fewer than three the second worker has no core to itself.
"""

import statistics
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from distributed import Client
from django.test import override_settings

from benchmarks.harness import Bench, free_port
from bookstore.core.jobs import run_now
from recommendations.building import rebuild_model
from recommendations.models import ModelVersion

SOONER = 1.4


def run(bench: Bench) -> None:
    port, rounds = free_port(), max(1, bench.calls // 60)
    address = f"tcp://127.0.0.1:{port}"
    worker = ("worker", address, "--nthreads", "1", "--no-nanny", "--memory-limit", "0")
    with (
        _dask("scheduler", "--port", str(port)),
        _dask(*worker),
        Client(address, set_as_default=False) as client,
        override_settings(DASK_SCHEDULER=address),
    ):
        by_one = _rebuilds(client, 1, rounds)
        with _dask(*worker):
            by_two = _rebuilds(client, 2, rounds)
    digests = [built["digests"] for built in by_one + by_two]
    if differing := {name for other in digests for name, _ in other ^ digests[0]}:
        raise RuntimeError(f"The models differ in {', '.join(sorted(differing))}")
    one, two = (statistics.median(built["seconds"] for built in runs) for runs in (by_one, by_two))
    blocks = by_two[-1]["cluster_blocks"]
    bench.report(
        "a routine rebuild on two single-threaded Dask workers",
        f"{two:.1f} s, {blocks} blocks; the same {len(digests[0])} digests",
        f"one worker {one:.1f} s",
        two / one,
        round(1 / SOONER, 3) if blocks else None,  # A small shop sends no blocks.
    )


def _rebuilds(client: Client, workers: int, rounds: int) -> list[dict[str, Any]]:
    client.wait_for_workers(workers, timeout=120)
    _rebuild()  # Until every worker has loaded its code.
    return [_rebuild() for _ in range(rounds)]


def _rebuild() -> dict[str, Any]:
    """The job's result, with the digest of each array but the one that says when it ran."""
    built = run_now(rebuild_model, {"routine": True})
    if built["cluster_fault"]:
        raise RuntimeError(built["cluster_fault"])
    arrays = ModelVersion.objects.get(pk=built["version"]).arrays
    del arrays["taken_at"]
    return built | {"digests": {(name, stored["digest"]) for name, stored in arrays.items()}}


@contextmanager
def _dask(*arguments: str) -> Iterator[None]:
    private = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    command = [sys.executable, "-m", "dask", *arguments, *private]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            yield
        finally:
            process.kill()
