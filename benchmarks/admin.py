"""The admin's lists and forms, and the search for duplicates."""

import time

from benchmarks.harness import Bench
from bookstore.core.jobs import run_now
from bookstore.staff.merging.duplicates import find_duplicates

LISTS = ("catalog/book", "catalog/author", "readers/rating", "readers/reader")


def run(bench: Bench) -> None:
    [staff] = bench.signed_in(1, staff=True)
    books, readers = bench.books(50), bench.readers(50)

    def time_page(name: str, path: str, queries: list[dict[str, object]]) -> None:
        bench.request(
            f"admin: {name}",
            lambda n: staff.get(f"/admin/{path}/", queries[n % len(queries)]),
        )

    for path in LISTS:
        time_page(f"list of {path.partition('/')[2]}s", path, [{"p": 1}, {"p": 2}])
    time_page("search books", "catalog/book", [{"q": book.title[:8]} for book in books])
    time_page("books, most rated first", "catalog/book", [{"o": 5}])
    genres = [{"genre": book.main_genre.slug} for book in books if book.main_genre]
    time_page("books in a genre", "catalog/book", genres)
    time_page("a book's ratings", "readers/rating", [{"q": book.title} for book in books])
    time_page("a reader's ratings", "readers/rating", [{"q": str(reader)} for reader in readers])
    bench.request(
        "admin: a book's form",
        lambda n: staff.get(f"/admin/catalog/book/{books[n % len(books)].pk}/change/"),
    )
    bench.request("admin: dashboard", lambda n: staff.get("/admin/dashboard/"))

    started = time.perf_counter()
    run_now(find_duplicates)
    bench.report("admin: search for duplicates", f"{time.perf_counter() - started:.1f} s")
