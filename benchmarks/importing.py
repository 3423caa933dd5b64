"""Imports. This empties the scratch shop's ratings and fills them again, without their dates."""

import csv
import time
from pathlib import Path

from django.core.management.color import no_style
from django.db import connection, transaction

from benchmarks.harness import Bench
from bookstore.catalog.models import Book
from bookstore.readers.models import Rating, Reader, Source

COLUMNS = ["reader_id", "book_id", "stars", "position", "source"]


def run(bench: Bench) -> None:
    books = bench.folder / "exported-books.csv"
    bench.command("`export_books`", "export_books", books)
    bench.command("`import_books`, with nothing to change", "import_books", books)

    for_import, for_database = _write_ratings(bench.folder)
    _empty_ratings()
    floor = _bulk_load(for_database)
    _empty_ratings()
    seconds = bench.time_command("import_ratings", for_import)
    beside = f"the database's bulk load {floor:.1f} s"
    bench.report("`import_ratings`", f"{seconds:.1f} s", beside, seconds / floor, target=2)
    bench.command("`import_ratings`, with nothing to change", "import_ratings", for_import)


def _write_ratings(folder: Path) -> tuple[Path, Path]:
    """The same ratings in the same shuffled order: by public ids, and as the table's own rows."""
    readers = dict(Reader.objects.values_list("pk", "external_id"))
    books = dict(Book.objects.values_list("pk", "public_id"))
    paths = folder / "ratings-to-import.csv", folder / "ratings-to-load.csv"
    rows = Rating.objects.order_by("?").values_list("reader_id", "book_id", "stars", "position")
    with paths[0].open("w", newline="") as public, paths[1].open("w", newline="") as raw:
        for_import, for_database = csv.writer(public), csv.writer(raw)
        for_import.writerow(["user_id", "book_id", "rating"])
        for reader, book, stars, position in rows.iterator():
            for_import.writerow([readers[reader], books[book], stars])
            for_database.writerow([reader, book, stars, position, Source.IMPORT.value])
    return paths


def _empty_ratings() -> None:
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), [Rating._meta.db_table]))
    Book.objects.update(rating_count=0, star_sum=0)


def _bulk_load(path: Path) -> float:
    """One transaction, with no checks but the table's own: COPY, or SQLite's prepared INSERT."""
    target = f"{Rating._meta.db_table} ({', '.join(COLUMNS)})"
    started = time.perf_counter()
    with transaction.atomic(), connection.cursor() as cursor, path.open(newline="") as file:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {target} FROM STDIN WITH CSV") as copy:
                while block := file.read(1 << 20):
                    copy.write(block)
        else:
            values = ", ".join(["%s"] * len(COLUMNS))
            cursor.executemany(f"INSERT INTO {target} VALUES ({values})", csv.reader(file))
    return time.perf_counter() - started
