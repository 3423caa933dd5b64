from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from bookstore.catalog.cards import cards_by_id
from bookstore.core.commands import ShopCommand
from bookstore.readers.accounts import reader_named
from bookstore.readers.library.entries import RowResult
from bookstore.readers.library.importing import import_library


class Command(ShopCommand):
    help = "Imports one reader's Goodreads, StoryGraph, LibraryThing, BookWyrm or Grundy export."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")
        parser.add_argument("file", type=Path)
        parser.add_argument("--rows", action="store_true", help="Say what became of every row.")

    def handle(self, *, username: str, file: Path, rows: bool, **options: Any) -> None:
        reader = reader_named(username)
        with file.open("rb") as export, self.progress_bar() as progress:
            report = import_library(reader=reader, file=export, progress=progress)
        lines = [line for line in report.lines if rows or line.result == RowResult.UNREADABLE]
        books = cards_by_id(line.book_id for line in lines if line.book_id)
        for line in lines:
            book = books.get(line.book_id or 0)
            found = f"→ {book.title} ({book.byline})" if book else ""
            words = (line.title, line.author and f"({line.author})", found, line.remark)
            self.stdout.write(f"Line {line.number}, {line.result}: {' '.join(filter(None, words))}")
        self.stdout.write(f"Rows in this {report.site} export: {len(report.lines):,}")
        for result, count in report.counts().items():
            self.stdout.write(f"{count:>8,}  {result.label}")
        for note in report.notes:
            self.stdout.write(note)
