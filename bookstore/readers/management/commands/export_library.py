from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from bookstore.core.commands import ShopCommand
from bookstore.core.tables.writing import write_csv
from bookstore.readers.accounts import reader_named
from bookstore.readers.library.exporting import HEADER, library_rows


class Command(ShopCommand):
    help = "Writes one reader's ratings and shelves as CSV, which import_library reads back whole."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")
        parser.add_argument("file", type=Path)

    def handle(self, *, username: str, file: Path, **options: Any) -> None:
        count = write_csv(file, HEADER, library_rows(reader_named(username)))
        self.stdout.write(f"Books written to {file}: {count:,}")
