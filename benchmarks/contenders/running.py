"""Hands ratings to a contender's process, and reads back its figures."""

import json
import os
import sys
from pathlib import Path

import numpy as np

from benchmarks.contenders.entry import Figures, Ratings
from benchmarks.memory import run_with_peak

# `make peers` fills these. RecTools needs an older NumPy than the others do.
ENVIRONMENTS = {"lenskit": "lenskit", "implicit": "lenskit", "rectools": "rectools"}
ABSENT = "not installed: run `make peers`"


def save(ratings: Ratings, path: Path) -> Path:
    np.savez(path, **ratings._asdict())
    return path


def contend(name: str, work: str, ratings: Path) -> Figures | None:
    """The work's figures and its process's peak memory, or None if the peer is not installed."""
    python = Path(sys.executable)
    if name in ENVIRONMENTS:
        python = Path(sys.prefix, "peers", ENVIRONMENTS[name], "bin", "python")
        if not python.exists():
            return None
    command = [python, "-m", f"benchmarks.contenders.{name}", work, ratings]
    output, gigabytes = run_with_peak(command, env=os.environ | {"PYTHONWARNINGS": "ignore"})
    return json.loads(output.splitlines()[-1]) | {"gigabytes": gigabytes}


def cost(figures: Figures | None) -> str:
    return f"{figures['seconds']:.1f} s, {figures['gigabytes']:.1f} GB" if figures else ABSENT
