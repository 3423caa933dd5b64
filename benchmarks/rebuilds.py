"""Routine rebuilds, one after another in one process, as a worker runs them."""

import os
import statistics
import sys
from pathlib import Path

import psutil
from django.conf import settings

from benchmarks.contenders.entry import Figures
from benchmarks.contenders.running import cost
from benchmarks.harness import Bench
from benchmarks.memory import run_with_peak
from bookstore.core.jobs import run_now
from recommendations.building import rebuild_model

WARM_UPS = 3  # Until there is a previous model to keep, and the kernels are compiled.
ONE_REBUILD = """
from bookstore.core.jobs import run_now
from recommendations.building import rebuild_model
print(run_now(rebuild_model, {"routine": True})["seconds"])
"""


def run(bench: Bench) -> None:
    seconds, memory, disk = [], [], []
    for _ in range(WARM_UPS + max(1, bench.calls // 10)):
        seconds.append(run_now(rebuild_model, {"routine": True})["seconds"])
        memory.append(psutil.Process().memory_info().rss / 1e6)
        disk.append(sum(file.stat().st_size for file in settings.DATA_DIR.glob("model*/*")) / 1e6)
    bench.report("a routine rebuild", f"{statistics.median(seconds[1:]):.1f} s")
    bench.report("its peak memory, in a new process", f"{routine_rebuild()['gigabytes']:.1f} GB")
    for name, megabytes in {"memory": memory, "model files": disk}.items():
        bench.report(
            f"{name} over {len(seconds) - WARM_UPS} more rebuilds",
            f"{megabytes[WARM_UPS - 1]:.0f} MB, then {megabytes[-1]:.0f} MB",
        )


def compare(bench: Bench, other_shop: Path) -> None:
    """With the rebuild of a shop that an earlier run kept, on SQLite."""
    ours, other = routine_rebuild(), routine_rebuild(GRUNDY_DATA_DIR=other_shop, DATABASE_URL="")
    ratio = ours["seconds"] / other["seconds"]
    bench.report("a routine rebuild", cost(ours), f"the other shop's {cost(other)}", ratio, 5)


def routine_rebuild(**variables: str | Path) -> Figures:
    """From the database to a published model, in a new process."""
    command = [sys.executable, "-m", "bookstore", "shell", "-v0", "-c", ONE_REBUILD]
    output, gigabytes = run_with_peak(command, env={**os.environ, **variables})
    return {"seconds": float(output), "gigabytes": gigabytes}
