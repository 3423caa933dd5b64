from argparse import ArgumentParser
from typing import Any

from bookstore.core.errors import Refusal
from bookstore.core.importing.command import ImportCommand
from bookstore.core.importing.options import ImportOptions
from bookstore.readers.bulk.sales import take_back_sales
from bookstore.readers.importing.files import ACTIVITY


class Command(ImportCommand):
    help = "Imports ratings from a file. Rows without a rating are purchases or loans."
    importer = ACTIVITY

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        add = parser.add_argument
        add("--scale", type=float, help="the best rating possible (default: 5)")
        add("--loans", action="store_true", help="rows without a rating are loans")
        add(
            "--catch-all",
            action="append",
            metavar="ACCOUNT",
            help="an account that stands for many customers, besides CASH and the like",
        )
        add(
            "--undated",
            choices=["new", "recorded"],
            help="what lines with no date or receipt are, if another file had the same",
        )
        add("--undo", action="store_true", help="delete the sales and loans that this file added")

    def handle(self, *args: Any, **given: Any) -> None:
        if not given["undo"]:
            super().handle(*args, **given)
        elif given["dry_run"]:
            raise Refusal("--undo has no dry run.")
        else:
            with given["file"].open("rb") as file:
                table, _ = ACTIVITY.open(file, ImportOptions())
            digests = map(table.digest_of, ["", *table.sheets])
            count = sum(take_back_sales(file_digest=digest) for digest in digests)
            self.stdout.write(f"Sales and loans that this file added, now deleted: {count:,}.")
