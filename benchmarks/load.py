"""The real server over HTTP on loopback: browsing, rating and API calls, during rebuilds."""

import http.client
import json
import random
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import quote, urlsplit

from django.utils.encoding import iri_to_uri

from benchmarks.harness import Bench, Caller, served
from bookstore.catalog.models import Book

CLIENTS = 8


def run(bench: Bench) -> None:
    readers, books = bench.signed_in(50), bench.books(500)
    with served("--only=web") as (_, address):
        port = urlsplit(address).port

        def browse(seed: int, until: float) -> list[tuple[float, int]]:
            return _browse(port, bench.back_end, readers, books, random.Random(seed), until)

        browse(0, time.monotonic() + 1 + bench.calls / 100)
        seconds = bench.calls / 10
        until = time.monotonic() + seconds
        with ThreadPoolExecutor(CLIENTS) as pool:
            clients = [pool.submit(browse, seed, until) for seed in range(CLIENTS)]
            while time.monotonic() < until:
                bench.time_command("rebuild", "--routine")
    answers = [answer for client in clients for answer in client.result()]
    waits = statistics.quantiles((wait * 1000 for wait, _ in answers), n=100, method="inclusive")
    bench.report(
        f"{CLIENTS} clients over HTTP for {seconds:g} s, during a rebuild",
        f"{len(answers) / seconds:.0f} requests a second; {waits[49]:.0f} ms (p99 {waits[98]:.0f})",
        f"{sum(status >= 400 for _, status in answers)} errors",
    )


def _browse(
    port: int,
    back_end: Caller,
    readers: list[Caller],
    books: list[Book],
    chance: random.Random,
    until: float,
) -> list[tuple[float, int]]:
    """Each answer's seconds and status."""
    answers = []
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        while time.monotonic() < until:
            reader, book = chance.choice(readers), chance.choice(books)
            book_id, rating = quote(book.public_id, safe=""), json.dumps({"stars": 4})
            caller, method, path, body = chance.choice(
                [
                    (reader, "GET", "/", None),
                    (reader, "GET", iri_to_uri(book.get_absolute_url()), None),
                    (reader, "GET", "/api/v1/me/recommendations/", None),
                    (reader, "PUT", f"/api/v1/me/ratings/{book_id}/", rating),
                    (back_end, "GET", f"/api/v1/books/{book_id}/similar/", None),
                    (back_end, "GET", f"/api/v1/books/?q={quote(book.title[:8])}", None),
                ]
            )
            started = time.perf_counter()
            headers = caller.headers | {"Content-Type": "application/json"}
            connection.request(method, path, body, headers)
            with connection.getresponse() as response:
                response.read()
            answers.append((time.perf_counter() - started, response.status))
    return answers
