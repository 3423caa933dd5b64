"""The API's calls, each for another reader or book."""

from typing import Any
from urllib.parse import quote

from benchmarks.harness import WARM_UP_CALLS, Bench
from bookstore.api.readers.bulk import MOST_ROWS
from bookstore.readers.models import Source
from bookstore.readers.ratings import rate_book

ROOT = "/api/v1"


def run(bench: Bench) -> None:
    count = WARM_UP_CALLS + bench.calls
    readers, books, api = bench.readers(count), bench.books(count), bench.back_end
    book_ids = [quote(book.public_id, safe="") for book in books]
    owners = [f"{ROOT}/readers/{quote(reader.external_id, safe='')}" for reader in readers]

    def after_a_rating(n: int, rest: str) -> dict[str, Any]:
        rate_book(reader=readers[n], book_id=books[n].pk, stars=5, source=Source.BACK_END)
        return api.get(f"{owners[n]}/{rest}/")

    def basket(n: int) -> dict[str, Any]:
        names = [books[n - back].public_id for back in range(3)]
        return api.send_json("POST", f"{ROOT}/recommendations/", {"basket": names})

    bench.request(
        "API: ten recommendations after a new rating",
        lambda n: after_a_rating(n, "recommendations"),
    )
    bench.request("API: similar books", lambda n: api.get(f"{ROOT}/books/{book_ids[n]}/similar/"))
    bench.request("API: popular shelf", lambda n: api.get(f"{ROOT}/shelves/popular/"))
    bench.request(
        "API: save a rating",
        lambda n: api.send_json("PUT", f"{owners[n]}/ratings/{book_ids[n - 1]}/", {"stars": 4}),
    )
    bench.request("API: home shelves after a new rating", lambda n: after_a_rating(n, "shelves"))
    bench.request("API: picks for a basket", basket)
    bench.request("API: one book", lambda n: api.get(f"{ROOT}/books/{book_ids[n]}/"))
    bench.request("API: search", lambda n: api.get(f"{ROOT}/books/", {"q": books[n].title[:12]}))
    bench.request("API: a reader's ratings", lambda n: api.get(f"{owners[n]}/ratings/"))

    rows = [
        {"reader": f"bulk-{n // 20}", "book_id": book.public_id, "stars": 4}
        for n, book in enumerate(bench.books(min(MOST_ROWS, 50 * bench.calls)))
    ]
    for occasion in ("in one call", "sent again"):
        seconds = bench.answer(api.send_json("POST", f"{ROOT}/bulk/ratings/", {"rows": rows}))
        bench.report(f"API: {len(rows):,} ratings {occasion}", f"{seconds:.2f} s")
