"""Loaded into each real Dask worker. Files in its working folder are the cues."""

import os
import signal
from contextlib import suppress
from pathlib import Path

from recommendations.engine import cluster
from tests.small_blocks import use_small_blocks

use_small_blocks()
run_block = cluster.run_block


def run_block_or_die(release, block, given, number):
    Path(f"ran-{block.__name__}-{os.getpid()}").touch()
    if block.__name__ == "ease_block":
        with suppress(FileNotFoundError):
            Path("kill-one").unlink()
            os.kill(os.getpid(), signal.SIGKILL)
    return run_block(release, block, given, number)


cluster.run_block = run_block_or_die
