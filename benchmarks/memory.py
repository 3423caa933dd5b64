"""How much memory processes take."""

import subprocess
import tempfile
import time
from contextlib import suppress
from typing import Any

import psutil


def run_with_peak(command: list[Any], **options: Any) -> tuple[str, float]:
    """Its output and gigabytes. Sampled, since the kernel's figure starts from the parent's."""
    peak = 0
    with tempfile.TemporaryFile("w+") as output:
        with psutil.Popen(command, stdout=output, **options) as process:
            while process.poll() is None:
                with suppress(psutil.NoSuchProcess):
                    peak = max(peak, process.memory_info().rss)
                time.sleep(0.01)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
        output.seek(0)
        return output.read(), peak / 1e9


def shared_megabytes(parent: psutil.Process) -> float:
    """Of it and all that it has started, with each shared page counted once (PSS; Linux only)."""
    total = 0
    for process in [parent, *parent.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            total += process.memory_full_info().pss
    return total / 1e6
