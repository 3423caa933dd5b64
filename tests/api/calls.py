"""Every call of the API: who may make it, and how it succeeds in one small shop."""

from datetime import UTC, datetime

from bookstore.api.credentials import create_token
from bookstore.readers.models import Source
from bookstore.readers.statuses import set_status
from tests.api.clients import Api
from tests.factories import make_book, make_reader, rate
from tests.shops import build_model, make_small_shop

SESSIONS = {"Ann signed in", "Bob signed in", "staff signed in"}
WRITING_READERS = SESSIONS | {"Ann's feedback token", "Bob's feedback token"}
READERS = WRITING_READERS | {"Ann's read token"}
FEEDBACK, CATALOGUE = {"feedback key"}, {"catalogue key"}
KEYS = FEEDBACK | CATALOGUE | {"read key"}
SIGNED = {"Ann's signature", "a new customer's signature"}
ANYONE = READERS | SIGNED | KEYS | {"nobody"}
UNKNOWN = {"nobody", "revoked key", "revoked token", "deactivated account's token", "made-up key"}
UNKNOWN |= {"forged signature", "expired signature", "Ann's id with another's signature"}

ROW = {"reader": "customer-ann", "book_id": "heart-1"}
# Who may make each call, and a body with which it succeeds.
CALLS = {
    "get /schema/": (ANYONE | UNKNOWN, None),
    "get /docs/": (ANYONE | UNKNOWN, None),
    "get /books/": (ANYONE, None),
    "get /books/{book_id}/": (ANYONE, None),
    "get /books/{book_id}/similar/": (ANYONE, None),
    "get /genres/": (ANYONE, None),
    "get /authors/": (ANYONE, None),
    "get /authors/{author_id}/": (ANYONE, None),
    "get /series/": (ANYONE, None),
    "get /series/{series_id}/": (ANYONE, None),
    "get /shelves/": (ANYONE, None),
    "get /shelves/{shelf}/": (ANYONE, None),
    "get /discover/": (ANYONE, None),
    "post /recommendations/": (ANYONE, {"ratings": [{"book_id": "heart-1", "stars": 5}]}),
    "post /clicks/": (ANYONE, {"recommendation_id": "given below"}),
    "post /books/": (CATALOGUE, {"title": "New"}),
    "patch /books/{book_id}/": (CATALOGUE, {"year": 1999}),
    "post /bulk/books/": (CATALOGUE, {"rows": [{"title": "New"}]}),
    "post /bulk/ratings/": (FEEDBACK, {"rows": [ROW | {"stars": 1}]}),
    "post /bulk/statuses/": (FEEDBACK, {"rows": [ROW | {"status": "read"}]}),
    "post /bulk/sales/": (FEEDBACK, {"rows": [ROW | {"occurred_at": "2020-01-01T00:00Z"}]}),
    "get /me/tokens/": (SESSIONS, None),
    "post /me/tokens/": (SESSIONS, {"name": "Phone"}),
    "delete /me/tokens/{token_id}/": (SESSIONS, None),
    "get /readers/{external_id}/similar/": (FEEDBACK, None),
    "delete /readers/{external_id}/": (FEEDBACK, None),
}
for method, rest, readers, keys, body in [
    ("get", "recommendations/", READERS | SIGNED, KEYS, None),
    ("get", "shelves/", READERS | SIGNED, KEYS, None),
    ("get", "shelves/{shelf}/", READERS | SIGNED, KEYS, None),
    ("get", "predictions/", READERS, KEYS, None),
    ("get", "", READERS, FEEDBACK, None),
    ("get", "taste/", READERS, FEEDBACK, None),
    ("get", "ratings/", READERS, FEEDBACK, None),
    ("get", "ratings/{book_id}/", READERS, FEEDBACK, None),
    ("get", "statuses/", READERS, FEEDBACK, None),
    ("get", "statuses/{book_id}/", READERS, FEEDBACK, None),
    ("get", "not-for-me/", READERS, FEEDBACK, None),
    ("put", "not-for-me/{book_id}/", WRITING_READERS, FEEDBACK, None),
    ("delete", "not-for-me/{book_id}/", WRITING_READERS, FEEDBACK, None),
    ("post", "views/", WRITING_READERS, FEEDBACK, {"book_id": "heart-1"}),
    ("patch", "", WRITING_READERS, FEEDBACK, {"region": "Fife", "keep_history": False}),
    ("put", "ratings/{book_id}/", WRITING_READERS, FEEDBACK, {"stars": 1}),
    ("delete", "ratings/{book_id}/", WRITING_READERS, FEEDBACK, None),
    ("put", "statuses/{book_id}/", WRITING_READERS, FEEDBACK, {"status": "read"}),
    ("delete", "statuses/{book_id}/", WRITING_READERS, FEEDBACK, None),
]:
    CALLS[f"{method} /me/{rest}"] = (readers, body)
    CALLS[f"{method} /readers/{{external_id}}/{rest}"] = (keys, body)


def stock_shop():
    """Returns Ann, the ids of what is hers, and each call's method, address and body."""
    make_small_shop(books_per_genre=4, readers_per_genre=2, model=False)
    book = make_book(
        "Dune",
        public_id="dune",
        authors=["Frank Herbert"],
        series="Dune",
        genres=["Fantasy"],
        editions=[{"sku": "D-1", "price": 9}],
    )
    ann = make_reader("ann", external_id="customer-ann", region="Annandale")
    rate(ann, book, rated_at=datetime(2001, 2, 3, tzinfo=UTC))
    set_status(reader=ann, book_id=book.pk, status="want", source=Source.SITE)
    build_model()
    names = {
        "book_id": "dune",
        "external_id": "customer-ann",
        "author_id": book.authors.get().pk,
        "series_id": book.series_id,
        "shelf": "popular",
        "token_id": create_token(reader=ann, name="Ann's phone")[0].pk,
    }
    click = {"recommendation_id": Api().read("/shelves/popular/")["recommendation_id"]}
    requests = {}
    for call, (_, body) in CALLS.items():
        method, address = call.format(**names).split()
        address += "?book_id=dune" if "predictions" in call else ""
        address += "?q=dragons,+no+dukes" if "discover" in call else ""
        address += "?with_account=true" if call == "delete /readers/{external_id}/" else ""
        requests[call] = (method, address, click if "clicks" in call else body)
    return ann, names, requests
