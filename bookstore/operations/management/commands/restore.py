from pathlib import Path
from typing import Any

from django.core.management import CommandParser, call_command

from bookstore.core.commands import ShopCommand
from bookstore.operations.backups.layout import summary
from bookstore.operations.backups.restoring import restore_backup


class Command(ShopCommand):
    help = "Restores a backup into either database, and builds a model. Stop the site first."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--overwrite", action="store_true", help="Replace the shop that is here."
        )

    def handle(self, *, file: Path, overwrite: bool, **options: Any) -> None:
        with self.progress_bar() as progress:
            manifest = restore_backup(file, overwrite=overwrite, progress=progress)
        self.stdout.write(f"Restored {summary(manifest)}.")
        call_command("rebuild", stdout=self.stdout)
