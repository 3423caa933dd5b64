from typing import Any

from django.core.management import CommandParser

from bookstore.core.commands import ShopCommand, positive_integer
from bookstore.core.tables.writing import write_csv
from recommendations.exports import SIMILAR_COLUMNS, require_model, similar_rows


class Command(ShopCommand):
    help = "Writes every book's similar shelf as CSV."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file")
        parser.add_argument("--limit", type=positive_integer, default=10, help="Books a shelf.")

    def handle(self, *, file: str, limit: int, **options: Any) -> None:
        require_model()
        with self.progress_bar() as progress:
            count = write_csv(file, SIMILAR_COLUMNS, similar_rows(limit, progress))
        self.stdout.write(f"Wrote {count:,} similar books to {file}.")
