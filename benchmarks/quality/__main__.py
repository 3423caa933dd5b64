"""Measures recommendation quality on the shop in GRUNDY_DATA_DIR, and prints Markdown tables."""

import argparse
import importlib
import os
from pathlib import Path

import django

from benchmarks.quality.study import Study

PARTS = ("peers", "signals", "cold_start")


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.quality", description=__doc__)
    parser.add_argument("--part", choices=PARTS, action="append", help="All, unless given.")
    parser.add_argument(
        "--ratings",
        type=Path,
        metavar="FILE",
        help="The imported ratings file, if it is oldest first: adds the readers who took a break.",
    )
    options = parser.parse_args()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "bookstore.settings")
    django.setup()
    from benchmarks.quality.gaps import readers_back_after_a_gap
    from recommendations.snapshot import take_snapshot

    study = Study(take_snapshot())
    if options.ratings:
        study.returning = readers_back_after_a_gap(options.ratings, study.trials)
    for part in options.part or PARTS:
        importlib.import_module(f"benchmarks.quality.{part}").run(study)


if __name__ == "__main__":
    main()
