"""A process's peak memory."""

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
