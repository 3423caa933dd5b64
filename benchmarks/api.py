"""The API's calls, each for another reader or book."""

import hmac
import time
from typing import Any
from urllib.parse import quote

from benchmarks.harness import WARM_UP_CALLS, Bench, Caller
from bookstore.api.access.signatures import signing_secret
from bookstore.api.readers.bulk import MOST_ROWS
from bookstore.catalog.models import Book
from bookstore.readers.models import Reader, Source
from bookstore.readers.ratings import rate_book
from bookstore.readers.recommendation_ids import lasting_id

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
    bench.request(
        "API: report a look at a book",
        lambda n: api.send_json("POST", f"{owners[n]}/views/", {"book_id": books[n].public_id}),
    )
    bench.request("API: one book", lambda n: api.get(f"{ROOT}/books/{book_ids[n]}/"))
    bench.request("API: search", lambda n: api.get(f"{ROOT}/books/", {"q": books[n].title[:12]}))
    bench.request("API: a reader's ratings", lambda n: api.get(f"{owners[n]}/ratings/"))

    _widget(bench, readers, books)

    rows = [
        {"reader": f"bulk-{n // 20}", "book_id": book.public_id, "stars": 4}
        for n, book in enumerate(bench.books(min(MOST_ROWS, 50 * bench.calls)))
    ]
    for occasion in ("in one call", "sent again"):
        seconds = bench.answer(api.send_json("POST", f"{ROOT}/bulk/ratings/", {"rows": rows}))
        bench.report(f"API: {len(rows):,} ratings {occasion}", f"{seconds:.2f} s")


def _widget(bench: Bench, readers: list[Reader], books: list[Book]) -> None:
    def signed(n: int) -> Caller:
        name, expiry = readers[n].external_id, int(time.time()) + 3600
        digest = hmac.digest(signing_secret().encode(), f"{expiry}:{name}".encode(), "sha256")
        return Caller({"Authorization": f"Signature {expiry}:{digest.hex()}:{quote(name)}"})

    def similar(n: int) -> dict[str, Any]:
        return bench.visitor.get(f"{ROOT}/books/{quote(books[n].public_id)}/similar/", asked)

    def report(caller: Caller, n: int, **more: str) -> dict[str, Any]:
        body = {"recommendation_id": lasting_id("popular"), "visit": str(n), **more}
        return caller.send_json("POST", f"{ROOT}/clicks/", body)

    asked = {"limit": 12, "count_view": "false"}
    bench.request("widget: the script", lambda n: bench.visitor.get("/embed.js"))
    bench.request("widget: similar books, first asked", similar)
    bench.request("widget: similar books, asked again", similar)
    bench.request(
        "widget: a signed reader's shelf",
        lambda n: signed(n).get(f"{ROOT}/me/shelves/for-you/", asked),
    )
    bench.request("widget: report a view", lambda n: report(bench.visitor, n, outcome="shown"))
    bench.request(
        "widget: report a reader's click",
        lambda n: report(signed(n), n, book_id=books[n].public_id),
    )
