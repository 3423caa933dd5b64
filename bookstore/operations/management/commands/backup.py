from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from bookstore.core.commands import ShopCommand
from bookstore.operations.backups.layout import summary
from bookstore.operations.backups.writing import write_backup


class Command(ShopCommand):
    help = "Saves the whole shop in one file. The site can go on running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **options: Any) -> None:
        with self.progress_bar() as progress:
            manifest = write_backup(file, progress)
        self.stdout.write(f"Saved {summary(manifest)} in {file}.")
