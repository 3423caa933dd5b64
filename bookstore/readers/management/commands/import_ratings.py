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
        add("--undo", action="store_true", help="delete the sales and loans that this file added")

    def handle(self, *args: Any, **given: Any) -> None:
        if not given["undo"]:
            super().handle(*args, **given)
        elif given["dry_run"]:
            raise Refusal("--undo has no dry run.")
        else:
            table = ACTIVITY.open(given["file"], ImportOptions())
            count = take_back_sales(file_digest=table.digest)
            self.stdout.write(f"Sales and loans that this file added, now deleted: {count:,}.")
