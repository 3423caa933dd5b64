from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection

from bookstore.api.credentials import create_key
from bookstore.catalog.models import Book
from bookstore.readers.models import Rating, Reader, Source
from tests.api.clients import Api, escaped, ids, ok, wrong_fields
from tests.factories import make_book, make_reader, rate

pytestmark = pytest.mark.django_db


@pytest.fixture(params=["session", "token", "key"])
def acting(request):
    """A client, the start of the reader's addresses, and the reader."""
    ann = make_reader("ann", external_id="7")
    if request.param == "key":
        return Api.with_key(feedback=True), "/readers/7", ann
    api = Api.signed_in(ann) if request.param == "session" else Api.with_token(ann, feedback=True)
    return api, "/me", ann


def test_a_rating_is_saved_changed_and_removed(acting):
    api, owner, ann = acting
    book = make_book(public_id="dune", editions=[{"isbn": "9780441172719"}])
    ok(api.put(f"{owner}/ratings/dune/", {"stars": 3, "rated_at": "2019-05-01T12:00:00Z"}))
    changed = {"stars": 4.5, "rated_at": "2020-05-01T12:00:00+02:00"}
    saved = ok(api.put(f"{owner}/ratings/0-441-17271-7/", changed))
    assert saved == {"book_id": "dune", "stars": 4.5, "rated_at": "2020-05-01T10:00:00Z"}
    late = {"stars": 1, "rated_at": "2020-04-01T12:00:00Z"}
    assert ok(api.put(f"{owner}/ratings/dune/", late)) == saved
    assert api.read(f"{owner}/ratings/dune/") == saved
    assert ann.ratings.get().source == (Source.APP if owner == "/me" else Source.BACK_END)
    assert [api.delete(f"{owner}/ratings/dune/").status_code for _ in range(2)] == [204, 204]
    assert api.get(f"{owner}/ratings/dune/").status_code == 404
    book.refresh_from_db()
    assert (book.rating_count, book.star_sum) == (0, 0)


def test_statuses_are_saved_filtered_and_removed(acting):
    api, owner, _ = acting
    for name, status in [("a", "want"), ("b", "read"), ("c", "want")]:
        make_book(public_id=name)
        ok(api.put(f"{owner}/statuses/{name}/", {"status": status}))
    assert ids(api.pages(f"{owner}/statuses/", status="want")) == ["c", "a"]
    assert api.read(f"{owner}/statuses/b/")["status"] == "read"
    api.delete(f"{owner}/statuses/c/")
    assert ids(api.pages(f"{owner}/statuses/")) == ["b", "a"]
    assert wrong_fields(api.get(f"{owner}/statuses/", status="wanted")) == ["status"]


@pytest.mark.parametrize(
    ("field", "value"),
    [
        *[("stars", stars) for stars in (0, 5.5, 3.3, "4", True, None, [4])],
        *[("rated_at", time) for time in ("soon", "2999-01-01T00:00Z", "0001-01-01T00:00+05:00")],
    ],
)
def test_a_wrong_rating_names_its_field_and_makes_no_reader(back_end, field, value):
    make_book(public_id="dune")
    response = back_end.put("/readers/7/ratings/dune/", {"stars": 4, field: value})
    assert wrong_fields(response) == [field]
    assert not Reader.objects.exists()


def test_a_reader_is_made_by_their_first_write_and_not_before(back_end):
    make_book(public_id="dune")
    assert back_end.read("/readers/7/ratings/")["results"] == []
    back_end.delete("/readers/7/ratings/dune/")
    assert back_end.put("/readers/7/ratings/unknown/", {"stars": 4}).status_code == 404
    assert not Reader.objects.exists()
    ok(back_end.put("/readers/7/ratings/dune/", {"stars": 4}))
    assert Reader.objects.get().external_id == "7"


@pytest.mark.parametrize("name", ["a.b", "a b", "2024/17", "x/", "50%", "a?b#c", "ann+1@é.example"])
def test_ids_may_hold_any_sign(back_end, name):
    make_book(public_id=name)
    ok(back_end.put(f"/readers/{escaped(name)}/ratings/{escaped(name)}/", {"stars": 4}))
    assert Rating.objects.values_list("reader__external_id", "book__public_id").get() == (
        name,
        name,
    )
    assert ids(back_end.pages(f"/readers/{escaped(name)}/ratings/")) == [name]
    assert back_end.read(f"/books/{escaped(name)}/")["id"] == name
    back_end.read(f"/books/{escaped(name)}/similar/")
    assert back_end.delete(f"/readers/{escaped(name)}/").status_code == 204


def test_rating_between_pages_repeats_and_skips_nothing(back_end):
    reader = make_reader(external_id="7")
    for name in "abcd":
        rate(reader, make_book(public_id=name))
    first = back_end.read("/readers/7/ratings/", limit=2)
    rate(reader, make_book(public_id="e"))
    assert ids(first["results"] + back_end.pages(first["next"])) == ["d", "c", "b", "a"]


@pytest.mark.django_db(transaction=True)
def test_twenty_simultaneous_writes_leave_one_row_and_right_totals():
    make_book(public_id="dune")
    secret = create_key(name="Till", feedback=True)[1]
    together = Barrier(20)

    def write(number):
        api = Api(secret)
        together.wait()
        try:
            return api.put("/readers/new/ratings/dune/", {"stars": number % 10 / 2 + 0.5})
        finally:
            connection.close()

    with ThreadPoolExecutor(20) as pool:
        assert {response.status_code for response in pool.map(write, range(20))} == {200}
    book = Book.objects.get()
    assert Reader.objects.count() == 1
    assert (book.rating_count, book.star_sum) == (1, Rating.objects.get().stars)
