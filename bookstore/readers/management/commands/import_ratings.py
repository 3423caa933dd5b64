from argparse import ArgumentParser

from bookstore.core.importing.command import ImportCommand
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
