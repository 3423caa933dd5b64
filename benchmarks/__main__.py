"""Stocks a scratch shop, times each area's features in it, and prints a Markdown table."""

import argparse
import importlib
import os
import sys
import tempfile
from contextlib import nullcontext
from pathlib import Path

import django

from benchmarks.generated import SIZES, write_shop

# Areas that change the shop the most come last.
AREAS = (
    "pages",
    "search",
    "slips",
    "api",
    "discover",
    "admin",
    "exports",
    "peers",
    "rebuilds",
    "workers",
    "load",
    "serving",
    "earnings",
    "importing",
)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("--area", choices=AREAS, action="append", help="All, unless given.")
    parser.add_argument("--size", choices=SIZES, default="full", help="Of the simulated shop.")
    parser.add_argument("--goodbooks", type=Path, metavar="DIR", help="Real data instead.")
    parser.add_argument("--amazon", type=Path, metavar="DIR", help="Adds amazon-book to `peers`.")
    parser.add_argument("--database-url", default="", help="An empty PostgreSQL database.")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="Keep the shop here, to reuse.")
    parser.add_argument("--beside", type=Path, metavar="DIR", help="A kept full shop, for `wide`.")
    parser.add_argument("--alone", action="store_true", help="Without the release beside it.")
    parser.add_argument("--calls", type=int, default=200, help="Requests for each timing.")
    parser.add_argument("--seed", type=int, default=1)
    return parser.parse_args()


def main(options: argparse.Namespace, folder: Path) -> None:
    shop = options.keep.resolve() if options.keep else folder / "shop"
    os.environ.update(
        DJANGO_SETTINGS_MODULE="benchmarks.settings",
        GRUNDY_DATA_DIR=str(shop),
        DATABASE_URL=options.database_url,
        REDIS_URL="",
    )
    os.environ.setdefault("GRUNDY_TEXT_MODEL", "none")  # A generated shop has no real text.
    django.setup()
    from benchmarks.harness import Bench
    from benchmarks.release import Release
    from bookstore.catalog.models import Book
    from bookstore.core.commands import migrate_if_needed
    from recommendations.live import live_model

    migrate_if_needed()
    release = None
    if not options.alone:
        its_shop = shop.with_name(f"{shop.name}-release")
        release = Release(folder / "release", shop=its_shop, database_url=options.database_url)
    bench = Bench(folder=folder, calls=options.calls, seed=options.seed, release=release)
    print("| work | time | beside | ratio | target |\n|---|---|---|---|---|")
    if not Book.objects.exists():
        if options.goodbooks:
            imports = {"import_goodbooks": options.goodbooks.resolve()}
        else:
            books, ratings = write_shop(folder, SIZES[options.size], seed=options.seed)
            imports = {"import_books": books, "import_ratings": ratings}
        for command, path in imports.items():
            bench.command_beside_release(f"`{command}`", command, path)
    elif release and not release.is_stocked:
        sys.exit("That shop was kept without the release's. Give --alone, or keep another.")
    if live_model(patient=True) is None:
        bench.command_beside_release("`rebuild`, fitting the ranker", "rebuild")
        live_model(patient=True)
    for area in options.area or AREAS:
        bench.random.seed(options.seed)  # So that both choose the same readers and books.
        beside = release and release.running(area, calls=options.calls, seed=options.seed)
        with beside or nullcontext():
            importlib.import_module(f"benchmarks.{area}").run(bench)
        if area == "peers" and options.amazon:
            importlib.import_module("benchmarks.amazon").run(bench, options.amazon)
        if area == "rebuilds" and options.beside:
            importlib.import_module("benchmarks.rebuilds").compare(bench, options.beside)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="grundy-bench-") as scratch:
        main(parse_arguments(), Path(scratch))
