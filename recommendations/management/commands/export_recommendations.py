from typing import Any

from django.core.management import CommandParser

from bookstore.core.commands import ShopCommand, positive_integer
from bookstore.core.tables.writing import write_csv
from recommendations.exports import RECOMMENDATION_COLUMNS, recommendation_rows, require_model
from recommendations.shelves import STRATEGY_KINDS


class Command(ShopCommand):
    help = 'Writes every reader\'s "For you" shelf as CSV.'

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file")
        parser.add_argument("--strategy", choices=STRATEGY_KINDS, default="hybrid")
        parser.add_argument("--limit", type=positive_integer, default=10, help="Books a reader.")

    def handle(self, *, file: str, strategy: str, limit: int, **options: Any) -> None:
        require_model()
        with self.progress_bar() as progress:
            rows = recommendation_rows(strategy, limit, progress)
            count = write_csv(file, RECOMMENDATION_COLUMNS, rows)
        self.stdout.write(f"Wrote {count:,} recommendations to {file}.")
