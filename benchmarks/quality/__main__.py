"""Measures recommendation quality on the shop in GRUNDY_DATA_DIR, and prints Markdown tables."""

import argparse
import importlib
import os
from pathlib import Path

import django

from benchmarks.quality.study import Study
from recommendations.engine.evaluation.splits import by_reader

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
    parser.add_argument(
        "--later",
        type=Path,
        metavar="FILE",
        help="Ratings that came after all the shop's own: these are the hidden rows.",
    )
    parser.add_argument(
        "--similar",
        type=Path,
        metavar="FILE",
        help="Pairs of book ids: scores the live model's similar shelves, and nothing else.",
    )
    options = parser.parse_args()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "bookstore.settings")
    django.setup()
    from benchmarks.quality import later, similar
    from benchmarks.quality.gaps import readers_back_after_a_gap
    from recommendations.snapshot import take_snapshot

    if options.similar:
        similar.run(options.similar)
        return
    snapshot = take_snapshot()
    study = Study(
        later.split_before(options.later, snapshot) if options.later else by_reader(snapshot)
    )
    if options.ratings:
        study.returning = readers_back_after_a_gap(options.ratings, study.trials)
    for part in options.part or PARTS:
        importlib.import_module(f"benchmarks.quality.{part}").run(study)


if __name__ == "__main__":
    main()
