from typing import Any

from django.core.management.base import CommandParser

from bookstore.core.commands import ShopCommand
from bookstore.core.jobs import run_now
from bookstore.core.text import counted
from recommendations.building import rebuild_model
from recommendations.text.vectors import embed_books_now


class Command(ShopCommand):
    help = "Builds and publishes a model, and waits for it. It needs no running worker."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--routine",
            action="store_true",
            help="As the workers do: leave the slow fitting of the ranker until it is due.",
        )

    def handle(self, *, routine: bool, **options: Any) -> None:
        with self.progress_bar() as progress:
            if fault := embed_books_now(progress):
                self.stderr.write(fault)
            built = run_now(rebuild_model, {"routine": routine}, watcher=progress)
        if not built["published"]:
            self.stdout.write("Another model became live meanwhile, so this one was not published.")
            return
        self.stdout.write(
            f"Published model {built['version']} in {built['seconds']:.1f} s: "
            f"{counted(built['books'], 'book')}, {counted(built['readers'], 'reader')}, "
            f"{built['events']:,} ratings, statuses and sales."
        )
        if not built["books"]:
            self.stdout.write("The shop has no books yet. Add some with `grundy import_books`.")
