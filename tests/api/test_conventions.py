import json
from io import BytesIO

import pytest
from django.contrib.sessions.middleware import SessionMiddleware
from django.core.management import call_command
from django.db import OperationalError

from bookstore.api.catalogue import names
from tests.api.clients import Api, ok, openapi, wrong_fields
from tests.factories import make_book, make_reader, rate

pytestmark = pytest.mark.django_db


def test_an_error_is_a_problem_that_names_the_field(nobody):
    response = nobody.get("/books/", limit=0)
    message = "Ensure this value is greater than or equal to 1."
    assert response["Content-Type"] == "application/problem+json"
    assert response.json() == {
        "type": "about:blank",
        "title": "Bad Request",
        "status": 400,
        "code": "invalid",
        "detail": f"limit: {message}",
        "errors": [{"field": "limit", "detail": message}],
    }


@pytest.mark.parametrize(
    ("method", "address", "status"),
    [("get", "/nothing/", 404), ("post", "/nothing/", 404), ("delete", "/genres/", 405)],
)
def test_a_wrong_address_or_method_is_a_problem_too(nobody, method, address, status):
    response = nobody.call(method, address)
    assert (response.status_code, response["Content-Type"]) == (status, "application/problem+json")


@pytest.mark.parametrize(
    ("method", "address", "environ", "code"),
    [
        ("GET", "/api/v1/books/", {"HTTP_HOST": "wrong.example"}, "bad_request"),
        ("GET", "/api/v2/books/", {}, "not_found"),
        ("POST", "/api/v1/schema/", {}, "method_not_allowed"),
        (
            "POST",
            "/api/v1/bulk/books/",
            {"CONTENT_TYPE": "multipart/form-data", "CONTENT_LENGTH": str(10**8)},
            "too_large",
        ),
    ],
)
def test_a_refusal_made_before_any_view_is_a_problem_too(nobody, method, address, environ, code):
    response = nobody.client.generic(method, address, **environ)
    assert response["Content-Type"] == "application/problem+json"
    assert (response.json()["code"], response.json()["status"]) == (code, response.status_code)
    assert int(response["Content-Length"]) == len(response.content)


def test_a_database_lost_outside_a_view_is_a_problem_too(client, monkeypatch, caplog):
    def crash(*_):
        raise OperationalError

    monkeypatch.setattr(SessionMiddleware, "process_response", crash)
    client.raise_request_exception = False
    response = client.get("/api/v1/genres/")
    assert (ok(response, 503)["code"], response["Retry-After"]) == ("unavailable", "5")
    page = client.get("/accounts/login/")
    assert (page.status_code, page["Content-Type"]) == (503, "text/html; charset=utf-8")
    assert int(page["Content-Length"]) == len(page.content)
    assert len(caplog.records) == 2  # One for each request.


def test_options_names_the_methods_and_nothing_else(nobody):
    response = nobody.call("options", "/readers/7/ratings/1/")
    assert (response.status_code, response.content) == (204, b"")
    assert response["Allow"] == "GET, HEAD, PUT, DELETE, OPTIONS"


def test_a_missing_slash_redirects_and_keeps_the_method(nobody):
    response = nobody.post("/recommendations?limit=3", {})
    assert (response.status_code, response["Location"]) == (308, "/api/v1/recommendations/?limit=3")


@pytest.mark.parametrize(("error", "status"), [(KeyError, 500), (OperationalError, 503)])
def test_a_crash_is_logged_and_tells_the_client_nothing(client, monkeypatch, caplog, error, status):
    def crash():
        raise error("a secret")

    monkeypatch.setattr(names, "_counted_genres", crash)
    client.raise_request_exception = False
    response = client.get("/api/v1/genres/")
    assert response.json()["status"] == response.status_code == status
    assert "a secret" not in response.text
    assert "a secret" in caplog.text
    assert len(caplog.records) == 1


def test_a_misspelt_name_is_an_error(nobody, back_end):
    assert "Did you mean 'genre'?" in ok(nobody.get("/books/", genres="x"), 400)["detail"]
    address = f"/readers/7/ratings/{make_book().public_id}/"
    assert wrong_fields(back_end.put(address, {"stars": 3, "rated": "2020-01-01"})) == ["rated"]


def test_a_single_parameter_given_twice_is_an_error(nobody):
    assert wrong_fields(nobody.get("/books/", limit=[1, 2])) == ["limit"]


def test_a_form_or_a_huge_body_is_refused(nobody):
    form = "application/x-www-form-urlencoded"
    response = nobody.call("post", "/recommendations/", b"{}", content_type=form)
    assert "Content-Type: application/json" in ok(response, 415)["detail"]
    assert ok(nobody.post("/recommendations/", b" " * 300_000), 413)["code"] == "too_large"


def test_a_body_may_come_in_chunks_or_with_a_byte_order_mark(back_end):
    def in_chunks(body):
        environ = {"HTTP_TRANSFER_ENCODING": "chunked", "wsgi.input": BytesIO(body)}
        return back_end.call("patch", "/readers/7/", CONTENT_TYPE="application/json", **environ)

    assert ok(in_chunks(b'{"region": "Fife"}'))["region"] == "Fife"
    assert in_chunks(b" " * 300_000).status_code == 413
    marked = '{"region": "Kent"}'.encode("utf-8-sig")
    assert ok(back_end.patch("/readers/7/", marked))["region"] == "Kent"
    assert "none was sent" in ok(back_end.patch("/readers/7/", None), 400)["detail"]


def test_a_catalogue_read_is_not_sent_again_until_it_changes(nobody):
    book = make_book()
    address = f"/books/{book.public_id}/"
    same = {"headers": {"If-None-Match": nobody.get(address)["ETag"]}}
    assert nobody.call("get", address, **same).status_code == 304
    rate(make_reader(), book)
    assert nobody.call("get", address, **same).status_code == 200


def test_a_readers_answers_are_never_cached():
    assert Api.with_token(make_reader("ann")).get("/me/ratings/")["Cache-Control"] == "no-store"


def test_only_listed_origins_may_call_from_a_browser(client, settings):
    def allowed(origin, address="/api/v1/books/"):
        headers = {"Origin": origin, "Access-Control-Request-Method": "GET"}
        response = client.options(address, headers=headers)
        assert "Access-Control-Allow-Credentials" not in response
        return response.get("Access-Control-Allow-Origin") == origin

    assert not allowed("https://shop.example")
    settings.CORS_ALLOWED_ORIGINS = ["https://shop.example"]
    assert allowed("https://shop.example")
    assert not allowed("https://shop.example.org")
    assert not allowed("https://shop.example", "/account/tokens/")


def test_a_cursor_works_only_on_its_own_list(nobody):
    for name in "AB":
        make_book(authors=[name])
    cursor = nobody.read("/books/", limit=1)["next"].rpartition("cursor=")[2].replace("%3A", ":")
    nobody.read("/books/", cursor=cursor)
    assert wrong_fields(nobody.get("/authors/", cursor=cursor)) == ["cursor"]
    assert wrong_fields(nobody.get("/books/", cursor=cursor, sort="title")) == ["cursor"]
    assert wrong_fields(nobody.get("/books/", cursor=f"x{cursor}")) == ["cursor"]


def test_each_example_in_the_reference_works_as_it_stands(back_end):
    make_book(public_id="hobbit", genres=["Fantasy"])
    session, tried = Api.signed_in(make_reader("ann")), 0
    for path, methods in openapi()["paths"].items():
        for method, described in methods.items():
            if "requestBody" in described and "clicks" not in path:  # A click needs a real id.
                [example] = described["requestBody"]["content"]["application/json"][
                    "examples"
                ].values()
                address = path.format(book_id="hobbit", external_id="7")
                answer = (session if "/me/" in path else back_end).call(
                    method, address, example["value"]
                )
                assert answer.status_code < 300, answer.text
                assert answer.status_code == 204 or not answer.json().get("errors")
                tried += 1
    assert tried > 10


def test_the_schema_is_valid_openapi(tmp_path):
    path = tmp_path / "schema.json"
    call_command("spectacular", validate=True, fail_on_warn=True, format="openapi-json", file=path)
    assert json.loads(path.read_text()) == openapi()
