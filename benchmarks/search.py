"""Search as you type, browse, and importing a reader's library."""

import io
import time

from benchmarks.harness import Bench
from bookstore.catalog.models import Book, Genre
from bookstore.catalog.refresh import refresh_books
from bookstore.core.tables.writing import csv_chunks
from bookstore.readers.accounts import delete_reader
from bookstore.readers.library.importing import import_library
from bookstore.readers.models import Reader

LIBRARY_ROWS = 2000


def run(bench: Bench) -> None:
    _search(bench)
    _browse(bench)
    _library(bench)


def _search(bench: Bench) -> None:
    books = bench.books(bench.calls + 10)
    titles = [book.title for book in books]

    def suggest(query: str) -> dict[str, object]:
        return bench.visitor.get("/search/suggestions/", {"q": query})

    def after_an_edit(number: int) -> dict[str, object]:
        # Every other call puts the title back.
        book = books[number // 2]
        Book.objects.filter(pk=book.pk).update(title=book.title + " again" * (number % 2 == 0))
        refresh_books([book.pk])
        return suggest(book.title)

    bench.request("search as you type", lambda n: suggest(titles[n][: 1 + n % 20]))
    bench.request("search with a typo", lambda n: suggest(titles[n][:2] + titles[n][3:]))
    bench.request(
        "search results page",
        lambda n: bench.visitor.get("/search/", {"q": titles[n][:3]}),
    )
    bench.request("first search after a book is edited", after_an_edit)
    for book in books:
        Book.objects.filter(pk=book.pk).update(title=book.title)
    refresh_books(book.pk for book in books)


def _browse(bench: Bench) -> None:
    readers = bench.signed_in(20)
    genres = ["", *Genre.objects.values_list("slug", flat=True)]

    def browse(number: int, sort: str) -> dict[str, object]:
        query = {"genre": bench.random.choice(genres), "sort": sort, "page": 1 + number % 3}
        return readers[number % 20].get("/browse/", query)

    sorts = ("popular", "rating", "newest", "title")
    bench.request("browse, signed in", lambda n: browse(n, sorts[n % 4]))
    bench.request("browse, best for me", lambda n: browse(n, "for-me"))


def _library(bench: Bench) -> None:
    """With no ids, so that every row takes the slow way. The shop lacks a third of them."""
    rows = [
        (book.title if n % 3 else f"Unstocked {n}", book.byline, 1 + n % 5, "2020/01/31", "read")
        for n, book in enumerate(bench.books(LIBRARY_ROWS))
    ]
    header = ("Title", "Author", "My Rating", "Date Read", "Exclusive Shelf")
    file = io.BytesIO("".join(csv_chunks(header, rows)).encode())
    reader = Reader.objects.create()
    started = time.perf_counter()
    import_library(reader=reader, file=file, progress=lambda stage, done: None)
    seconds = time.perf_counter() - started
    bench.report(f"a library of {LIBRARY_ROWS:,} rows", f"{seconds:.1f} s", "5 s", seconds / 5, 1)
    delete_reader(reader=reader)
