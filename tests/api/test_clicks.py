import pytest

from bookstore.core import counters
from bookstore.readers.models import Click
from recommendations import engagement
from recommendations.models import ShelfDay
from tests.api.clients import Api, wrong_fields
from tests.factories import make_book, make_reader


@pytest.fixture(autouse=True)
def _two_books_and_no_counts(db):
    make_book(public_id="dune", editions=[{"sku": "D-1"}])
    make_book(public_id="emma")
    engagement.flush()
    ShelfDay.objects.all().delete()


def counted(*columns):
    engagement.flush()
    return list(ShelfDay.objects.values_list(*columns))


def report(api, shelf, **more):
    response = api.post("/clicks/", {"recommendation_id": shelf["recommendation_id"], **more})
    assert response.status_code == 204


def test_a_page_without_a_key_reports_a_click_on_a_shelf_from_the_back_end(back_end, nobody):
    report(nobody, back_end.read("/readers/7/recommendations/"))
    assert counted("shelf", "shown", "clicked") == [("for-you", 1, 1)]


def test_a_repeat_counts_once_but_another_book_outcome_or_showing_counts(nobody):
    first, second = (nobody.read("/shelves/popular/") for _ in range(2))
    for _ in range(2):
        for book in ("dune", "D-1", "emma"):
            report(nobody, first, book_id=book)
        report(nobody, first, book_id="dune", outcome="wanted")
        report(nobody, second, book_id="dune")
    assert counted("shown", "clicked", "wanted") == [(2, 3, 1)]


def test_a_click_is_remembered_until_the_day_ends(monkeypatch):
    def first_at(hour):
        monkeypatch.setattr(counters, "time", lambda: hour * 3600)
        return counters.first_today("a click")

    assert [first_at(hour) for hour in (24, 30, 47.99, 48)] == [True, False, False, True]


def test_an_altered_id_or_an_unknown_book_is_refused(nobody):
    given = nobody.read("/shelves/popular/")["recommendation_id"]
    wrong = {"recommendation_id": given.replace("popular", "new"), "book_id": "dnue"}
    assert wrong_fields(nobody.post("/clicks/", wrong)) == ["recommendation_id", "book_id"]
    assert counted("clicked") == [(0,)]


def test_a_head_request_shows_no_shelf(nobody):
    for address in ("/shelves/", "/shelves/popular/"):
        assert nobody.call("head", address).status_code == 200
    assert counted("shown") == []


def test_only_a_reader_or_a_key_that_writes_can_say_whose_click_it_was(back_end, nobody):
    shelf, ann = nobody.read("/shelves/popular/"), make_reader("ann", external_id="ann")
    naming = {"recommendation_id": shelf["recommendation_id"], "book_id": "dune", "reader": "7"}
    for api in (nobody, Api.with_key(), Api.with_token(ann, feedback=True)):
        assert api.post("/clicks/", naming).status_code == 403
    for api in (nobody, Api.with_token(ann, feedback=False), Api.with_token(ann, feedback=True)):
        report(api, shelf, book_id="dune")
    report(back_end, shelf, book_id="dune", reader="7")

    kept = Click.objects.order_by("pk").values_list("reader__external_id", "shelf")
    assert list(kept) == [("ann", "popular"), ("7", "popular")]
    assert counted("clicked") == [(1,)]
