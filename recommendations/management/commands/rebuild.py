from typing import Any

from bookstore.core.commands import ShopCommand
from bookstore.core.jobs import run_now
from recommendations.building import rebuild_model


class Command(ShopCommand):
    help = "Builds and publishes a model, and waits for it. It needs no running worker."

    def handle(self, **options: Any) -> None:
        with self.progress_bar() as progress:
            built = run_now(rebuild_model, watcher=progress)
        if not built["published"]:
            self.stdout.write("Another model became live meanwhile, so this one was not published.")
            return
        self.stdout.write(
            "Published model {version} in {seconds:.1f} s: {books:,} books, {readers:,} readers, "
            "{events:,} ratings, statuses and sales.".format_map(built)
        )
        if not built["books"]:
            self.stdout.write("The shop has no books yet. Add some with `grundy import_books`.")
