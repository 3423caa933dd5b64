"""Routine rebuilds, one after another in one process, as a worker runs them."""

import statistics
import subprocess
import sys
import time
from contextlib import suppress

import psutil
from django.conf import settings

from benchmarks.harness import Bench
from bookstore.core.jobs import run_now
from recommendations.building import rebuild_model

SETTLING = 3  # Until there is a previous model to keep, and the kernels are compiled.
ONE_REBUILD = """
from bookstore.core.jobs import run_now
from recommendations.building import rebuild_model
run_now(rebuild_model, {"routine": True})
"""


def run(bench: Bench) -> None:
    seconds, memory, disk = [], [], []
    for _ in range(SETTLING + max(1, bench.calls // 10)):
        seconds.append(run_now(rebuild_model, {"routine": True})["seconds"])
        memory.append(psutil.Process().memory_info().rss / 1e6)
        disk.append(sum(file.stat().st_size for file in settings.DATA_DIR.glob("model*/*")) / 1e6)
    bench.report("a routine rebuild", f"{statistics.median(seconds[1:]):.1f} s")
    bench.report("its peak memory, in a process of its own", f"{_peak_megabytes():.0f} MB")
    for name, megabytes in {"memory": memory, "model files": disk}.items():
        bench.report(
            f"{name} over {len(seconds) - SETTLING} more rebuilds",
            f"{megabytes[SETTLING - 1]:.0f} MB, then {megabytes[-1]:.0f} MB",
        )


def _peak_megabytes() -> float:
    """Sampled, since the kernel's own figure for a child starts from its parent's memory."""
    command, peak = [sys.executable, "-m", "bookstore", "shell", "-v0", "-c", ONE_REBUILD], 0
    with psutil.Popen(command) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.005)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return peak / 1e6
