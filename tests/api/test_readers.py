import pytest
from django.contrib.auth.models import User

from bookstore.catalog.models import Book
from bookstore.readers.models import Rating, Reader, ReadingStatus, Sale
from tests.api.clients import Api, ok, wrong_fields
from tests.factories import make_book, make_reader, rate

pytestmark = pytest.mark.django_db

NOON = "2024-03-01T12:00:00Z"


@pytest.fixture(autouse=True)
def dune():
    return make_book("Dune", public_id="1", editions=[{"isbn": "9780441172719", "sku": "D-1"}])


def counts(report):
    return [report[name] for name in ("added", "changed", "unchanged", "refused")]


def test_wrong_rows_are_named_and_the_rest_are_saved(back_end):
    rows = [
        {"reader": 7, "book_id": 1, "stars": 5},
        {"reader": "8", "isbn": "0-441-17271-7", "stars": 9},
        {"reader": "9", "sku": "unknown", "stars": 3},
        "not a row",
        {"reader": "10", "stars": 3},
        {"reader": "11", "isbn": 9.780441172719e12, "stars": 3},
        {"reader": "12", "sku": "D-1", "isbn": None, "stars": 2.5, "rated_at": NOON},
    ]
    report = ok(back_end.post("/bulk/ratings/", {"rows": rows}))
    assert counts(report) == [2, 0, 0, 5]
    assert [(error["row"], error["field"]) for error in report["errors"]] == [
        *[(1, "stars"), (2, "sku"), (3, None), (4, "book_id"), (5, "isbn")]
    ]
    assert dict(Rating.objects.values_list("reader__external_id", "stars")) == {"7": 5, "12": 2.5}
    assert Reader.objects.count() == 2


@pytest.mark.parametrize(
    ("kind", "model", "values"),
    [
        ("ratings", Rating, {"stars": 4}),
        ("statuses", ReadingStatus, {"status": "want", "changed_at": NOON}),
        ("sales", Sale, {"occurred_at": NOON, "kind": "loan"}),
    ],
)
def test_a_batch_is_safe_to_send_again(back_end, kind, model, values):
    batch = {"rows": [{"reader": name, "sku": "D-1", **values} for name in "ab"]}
    assert counts(ok(back_end.post(f"/bulk/{kind}/", batch))) == [2, 0, 0, 0]
    saved = list(model.objects.order_by("pk").values())
    assert counts(ok(back_end.post(f"/bulk/{kind}/", batch))) == [0, 0, 2, 0]
    assert list(model.objects.order_by("pk").values()) == saved


def test_a_late_retry_does_not_undo_a_newer_rating(back_end):
    batch = {"rows": [{"reader": "7", "book_id": "1", "stars": 1, "rated_at": NOON}]}
    ok(back_end.post("/bulk/ratings/", batch))
    ok(back_end.put("/readers/7/ratings/1/", {"stars": 5}))
    ok(back_end.post("/bulk/ratings/", batch))
    assert Rating.objects.get().stars == 5


def test_sales_need_a_time_and_may_have_no_customer(back_end):
    sale = {"book_id": "1", "receipt": "R1", "quantity": 2}
    report = ok(back_end.post("/bulk/sales/", {"rows": [sale, sale | {"occurred_at": NOON}]}))
    assert [(error["row"], error["field"]) for error in report["errors"]] == [(0, "occurred_at")]
    assert (Book.objects.get().copies_sold, Reader.objects.count()) == (2, 0)


def test_a_sale_has_a_price_and_a_recommendation_and_is_the_same_by_any_name(back_end):
    make_book("Other", public_id="2", editions=[{"sku": "S2"}])
    sale = {"reader": "7", "occurred_at": NOON}
    rows = [sale | {"book_id": "2"}, sale | {"book_id": "1", "price": "-1"}]
    assert counts(ok(back_end.post("/bulk/sales/", {"rows": rows}))) == [1, 0, 0, 1]
    fuller = sale | {"sku": "S2", "price": "8.99", "recommendation_id": "for-you:abc"}
    assert counts(ok(back_end.post("/bulk/sales/", {"rows": [fuller]}))) == [0, 1, 0, 0]
    stored = Sale.objects.get()
    assert (str(stored.price), stored.recommendation_id) == ("8.99", "for-you:abc")


def test_an_empty_string_is_an_absent_value(back_end):
    sale = dict.fromkeys(["reader", "isbn", "sku", "receipt", "event_id"], "")
    batch = {"rows": [sale | {"book_id": "1", "occurred_at": NOON}]}
    assert counts(ok(back_end.post("/bulk/sales/", batch))) == [1, 0, 0, 0]
    assert not Reader.objects.exists()


def test_a_different_sale_under_the_same_event_id_is_not_lost_in_silence(back_end):
    make_book(public_id="2")
    rows = [{"book_id": book, "occurred_at": NOON, "event_id": "order-1"} for book in "121"]
    report = ok(back_end.post("/bulk/sales/", {"rows": rows}))
    assert counts(report) == [1, 0, 1, 1]
    assert [(error["row"], error["field"]) for error in report["errors"]] == [(1, "event_id")]


def test_an_address_cannot_make_a_reader_whom_no_batch_could_name(back_end):
    assert wrong_fields(back_end.put("/readers/a%01b/ratings/1/", {"stars": 5})) == ["external_id"]


def test_a_customer_without_an_account_is_deleted_and_their_sales_stay(back_end):
    sale = {"reader": "7", "book_id": "1", "occurred_at": NOON}
    ok(back_end.post("/bulk/sales/", {"rows": [sale]}))
    assert back_end.delete("/readers/7/").status_code == 204
    assert (Reader.objects.count(), Sale.objects.get().reader) == (0, None)


def test_a_call_takes_ten_thousand_rows_and_no_more(back_end):
    rows = [{"reader": number, "book_id": "1", "stars": 4} for number in range(10_001)]
    assert wrong_fields(back_end.post("/bulk/ratings/", {"rows": rows})) == ["rows"]
    assert counts(ok(back_end.post("/bulk/ratings/", {"rows": rows[1:]}))) == [10_000, 0, 0, 0]
    assert Book.objects.values_list("rating_count", "star_sum").get() == (10_000, 40_000)


def test_a_profile_changes_only_where_it_is_told_to(back_end):
    assert wrong_fields(back_end.patch("/readers/7/", {"birth_year": 85})) == ["birth_year"]
    assert back_end.get("/readers/7/").status_code == 404
    ok(back_end.patch("/readers/7/", {"birth_year": 1985}))
    ok(back_end.patch("/readers/7/", {"region": "Fife"}))
    assert back_end.read("/readers/7/") == {
        "external_id": "7",
        "birth_year": 1985,
        "keep_history": True,
        "region": "Fife",
        "favourite_genres": [],
    }


def test_a_readers_account_is_deleted_only_when_the_call_says_so(back_end, dune):
    ann = make_reader("ann", external_id="7")
    rate(ann, dune)
    token = Api.with_token(ann)
    assert "with_account=true" in ok(back_end.delete("/readers/7/"), 409)["detail"]
    assert len(token.read("/me/ratings/")["results"]) == 1
    address = "/readers/7/?with_account=true"
    assert [back_end.delete(address).status_code for _ in range(2)] == [204, 404]
    assert (Book.objects.get().rating_count, User.objects.count()) == (0, 0)
    assert token.get("/me/").status_code == 401


def test_a_key_cannot_delete_a_member_of_staff(back_end):
    make_reader("owner", external_id="7")
    User.objects.update(is_staff=True)
    assert "staff" in ok(back_end.delete("/readers/7/?with_account=true"), 409)["detail"]
    assert User.objects.count() == 1


def test_a_back_end_opts_a_customer_out_of_history_for_good(back_end):
    rows = [{"reader": "7", "book_id": "1", "occurred_at": NOON}]
    ok(back_end.post("/bulk/sales/", {"rows": rows}))
    assert ok(back_end.patch("/readers/7/", {"keep_history": True}))["keep_history"]
    assert not ok(back_end.patch("/readers/7/", {"keep_history": False}))["keep_history"]
    assert wrong_fields(back_end.patch("/readers/7/", {"keep_history": True})) == ["keep_history"]
    rows.append(rows[0] | {"kind": "loan"})
    assert counts(ok(back_end.post("/bulk/sales/", {"rows": rows}))) == [1, 0, 1, 0]
    assert list(Sale.objects.values_list("reader", flat=True)) == [None, None]
