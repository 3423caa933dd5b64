import json
from datetime import date, datetime, time
from typing import Any

from django.core.management import CommandParser
from django.utils import timezone
from rich import box
from rich.console import Console
from rich.table import Table

from bookstore.core.commands import ShopCommand, positive_integer
from bookstore.core.jobs import run_now
from recommendations.engine.recommender import STRATEGIES
from recommendations.evaluation import MOST_READERS, SPLITS, evaluate_shop
from recommendations.text.vectors import embed_books_now

HEADINGS = {
    "ndcg": "NDCG",
    "recall": "recall",
    "precision": "precision",
    "hit_rate": "hit rate",
    "coverage": "coverage",
    "popularity_bias": "popularity bias",
    "rmse": "RMSE",
}


class Command(ShopCommand):
    help = "Hides recent ratings and sales, builds a model on the rest and compares the strategies."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--split",
            choices=SPLITS,
            default="reader",
            help="Hide each reader's newest fifth, or everything after one moment.",
        )
        parser.add_argument(
            "--at",
            type=date.fromisoformat,
            metavar="YYYY-MM-DD",
            help="Split by time at the start of this day, not before the last tenth of activity.",
        )
        parser.add_argument(
            "--strategy", choices=STRATEGIES, action="append", help="All, unless given."
        )
        parser.add_argument(
            "--readers",
            type=positive_integer,
            default=MOST_READERS,
            help="Score a sample when there are more than this.",
        )
        parser.add_argument("--json", action="store_true", help="Print JSON, not a table.")

    def handle(self, *, at: date | None, **options: Any) -> None:
        parameters = {
            "split": "time" if at else options["split"],
            "moment": timezone.make_aware(datetime.combine(at, time())).timestamp() if at else None,
            "strategies": options["strategy"] or STRATEGIES,
            "most_readers": options["readers"],
        }
        with self.progress_bar() as progress:
            if fault := embed_books_now(progress):
                self.stderr.write(fault)
            result = run_now(evaluate_shop, parameters, watcher=progress)
        self.stdout.write(json.dumps(result, indent=2) if options["json"] else _as_text(result))


def _as_text(result: dict[str, Any]) -> str:
    table = Table("strategy", *HEADINGS.values(), "books hit", box=box.SIMPLE_HEAD, pad_edge=False)
    for strategy in sorted(result["strategies"], key=STRATEGIES.index):
        scores = result["strategies"][strategy]
        cells = (
            "–" if scores[name] is None else f"{scores[name]:.3f} ±{scores['margins'][name]:.3f}"
            for name in HEADINGS
        )
        table.add_row(strategy, *cells, f"{scores['books_hit']:,}")
    console = Console(width=140, color_system=None)
    with console.capture() as text:
        console.print(table)
    heading = "Top {k} for {readers:,} readers, split by {split}, with 95% confidence intervals."
    return f"{heading.format_map(result)}\n{text.get()}"
