from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from bookstore.core.commands import ShopCommand
from bookstore.core.errors import Refusal
from bookstore.core.importing.command import describe
from bookstore.core.importing.run import ImportRun
from bookstore.readers.importing.files import ACTIVITY
from bookstore.readers.importing.goodbooks.catalogue import import_catalogue
from bookstore.readers.importing.goodbooks.download import SOURCE_URL, download


class Command(ShopCommand):
    help = "Imports the goodbooks-10k data set: 10,000 books with their genres, and their ratings."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "folder", nargs="?", type=Path, help="where its files are (default: download them)"
        )
        parser.add_argument("--url", default=SOURCE_URL, help="where to download the files from")

    def handle(self, *args: Any, folder: Path | None, url: str, **options: Any) -> None:
        with self.progress_bar() as progress:
            if folder is None:
                folder = settings.DATA_DIR / "downloads" / "goodbooks"
                download(url, folder, progress)
            if not (folder / "books.csv").is_file():
                raise Refusal(f"There is no books.csv in {folder}.")
            books = import_catalogue(folder, ImportRun(progress=progress))
        self.stdout.write(describe(books))
        if not (folder / "ratings.csv").is_file():
            self.stdout.write("There is no ratings.csv, so only the catalogue was imported.")
            return
        with self.progress_bar() as progress:
            ratings = ACTIVITY.import_file(folder / "ratings.csv", run=ImportRun(progress=progress))
        self.stdout.write(describe(ratings))
