"""A program written against the release's API, which makes every call that its schema lists."""

import requests


def make_every_call(shop, secrets):
    """Each answer's status and body, by the call as the schema names it and its query."""
    answers = {}
    key, token = ({"Authorization": f"Bearer {secret}"} for secret in (secrets.key, secrets.token))
    cookies = "; ".join(f"{name}={value}" for name, value in secrets.cookies.items())
    session = {"Cookie": cookies, "X-CSRFToken": secrets.cookies["csrftoken"]}

    def call(headers, request, body=None, **ids):
        method, path = request.split()
        url = shop.url + "/api/v1" + path.format(**{"external_id": 1, "book_id": "we"} | ids)
        answer = requests.request(method, url, json=body, headers=headers, timeout=40)
        answers[request] = (answer.status_code, answer.json() if answer.content else None)
        return answers[request][1]

    _catalogue(call, key)
    _shelves(call)
    _bulk(call, key)
    _reader(call, token, "/me")
    _reader(call, key, "/readers/{external_id}")
    call(key, "GET /readers/{external_id}/similar/")
    call(key, "DELETE /readers/{external_id}/")
    made = call(session, "POST /me/tokens/", {"name": "Tablet", "feedback": True})
    call(session, "GET /me/tokens/")
    call(session, "DELETE /me/tokens/{token_id}/", token_id=made["id"])
    return answers


def _catalogue(call, key):
    for query in (
        *("", "?q=pratchett", "?genre=fantasy&in_stock=true&limit=2", "?sku=EM-USED"),
        *("?isbn=9780141439587", "?book_id=emma-again", "?genre=fantsy"),
    ):
        call({}, f"GET /books/{query}")
    call({}, "GET /books/{book_id}/")
    call({}, "GET /genres/")
    author = call({}, "GET /authors/")["results"][0]
    call({}, "GET /authors/{author_id}/", author_id=author["id"])
    series = call({}, "GET /series/")["results"][0]
    call({}, "GET /series/{series_id}/", series_id=series["id"])
    call(key, "POST /books/", {"book_id": "kim", "title": "Kim", "authors": ["Rudyard Kipling"]})
    call(key, "PATCH /books/{book_id}/", {"hidden": False}, book_id="withdrawn")


def _shelves(call):
    for strategy in ("hybrid", "item", "content", "bought_together"):
        call({}, f"GET /books/{{book_id}}/similar/?strategy={strategy}", book_id="tale-1")
    call({}, "GET /shelves/")
    call({}, "POST /recommendations/", {"basket": ["tale-1"], "limit": 3})
    call({}, "POST /recommendations/?", {"ratings": [{"book_id": "tale-1", "stars": 5}]})
    shelf = call({}, "GET /shelves/{shelf}/", shelf="popular")
    book = shelf["results"][0]["book"]
    click = {"recommendation_id": shelf["recommendation_id"], "book_id": book["id"]}
    call({}, "POST /clicks/", click)


def _bulk(call, key):
    sale = {"reader": "3", "occurred_at": "2025-04-01T10:15:00Z", "event_id": "o1-1"}
    for name, rows in {
        "books": [{"book_id": "ubik", "title": "Ubik", "sku": "UB-PB", "price": "8.99"}],
        "ratings": [{"reader": "3", "book_id": "ubik", "stars": 4.5}],
        "statuses": [{"reader": "3", "book_id": "kim", "status": "want"}],
        "sales": [sale | {"sku": "UB-PB", "receipt": "o1"}, sale | {"sku": "X9"}],
    }.items():
        call(key, f"POST /bulk/{name}/", {"rows": rows})


def _reader(call, caller, reader):
    call(caller, f"PATCH {reader}/", {"birth_year": 1980, "region": "Powys"})
    for page in ("", "taste/", "predictions/?book_id=tale-2", "shelves/?limit=5"):
        call(caller, f"GET {reader}/{page}")
    call(caller, f"GET {reader}/shelves/{{shelf}}/", shelf="for-you")
    for strategy in ("hybrid", "item", "user", "content", "popular", "trending", "new"):
        call(caller, f"GET {reader}/recommendations/?strategy={strategy}&exclude=tale-2&limit=3")
    for name, body in {"ratings": {"stars": 3.5}, "statuses": {"status": "reading"}}.items():
        call(caller, f"PUT {reader}/{name}/{{book_id}}/", body)
        call(caller, f"GET {reader}/{name}/")
        call(caller, f"GET {reader}/{name}/{{book_id}}/")
        call(caller, f"DELETE {reader}/{name}/{{book_id}}/")
