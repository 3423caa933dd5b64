from argparse import ArgumentParser

from bookstore.catalog.importing.files import BOOKS
from bookstore.core.importing.command import ImportCommand


class Command(ImportCommand):
    help = "Adds and updates books from a catalogue or stock file, one row an edition."
    importer = BOOKS

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--whole-stock",
            action="store_true",
            help="mark the editions that the file leaves out as out of stock",
        )
        parser.add_argument(
            "--only-known",
            action="store_true",
            help="fill in what your books lack; add none, and leave prices and stock alone",
        )
