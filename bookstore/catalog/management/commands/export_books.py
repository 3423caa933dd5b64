from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from bookstore.catalog.importing.exporting import HEADER, catalogue_rows
from bookstore.core.commands import ShopCommand
from bookstore.core.tables.writing import write_csv
from bookstore.core.text import counted


class Command(ShopCommand):
    help = "Writes the catalogue as CSV, one row an edition, in the form that import_books reads."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        rows = write_csv(file, HEADER, catalogue_rows(), for_excel=True)
        self.stdout.write(f"Wrote {counted(rows, 'row')} to {file}.")
