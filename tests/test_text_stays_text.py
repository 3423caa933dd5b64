"""Markup, SQL and formulas, in every field that a reader, a client or a file supplies."""

import csv
import html
import io
import json
import re
from html.parser import HTMLParser
from types import SimpleNamespace
from urllib.parse import parse_qs, urlencode, urljoin, urlsplit

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import resolve

from bookstore.catalog.models import Book
from bookstore.core.mail import sender
from bookstore.core.models import Shop
from bookstore.readers.models import Source
from bookstore.readers.statuses import set_status
from recommendations.models import StaffShelf
from tests.api.clients import Api
from tests.factories import make_book, make_reader, rate
from tests.library.exports import bring, goodreads, row, table
from tests.shops import build_model
from tests.storefront.pages import press


def nasty(field):
    """A formula that also breaks out of an attribute, an element, a string and a LIKE."""
    return f"""={field}"' evil=1><evil>%s%' OR 1--\\"""


def book_row(number):
    fields = ("book_id", "sku", "title", "authors", "series", "genres", "keywords", "publisher")
    return {field: nasty(f"{field}{number}") for field in (*fields, "format")} | {
        "description": nasty("description") + "<script>evil()</script>&lt;evil&gt;",
        "cover_url": f"https://[covers.example/{nasty('cover')}",
        "price": 9,
    }


@pytest.fixture
def shop(db, client, admin_client, tmp_path, run_queued_jobs):
    """`client` is signed in as `.reader`."""
    Shop(
        name=nasty("shop"), notice=nasty("notice"), buy_url="https://shop.example/{sku}/{title}"
    ).save()
    sale = {"user_id": nasty("customer"), "receipt": nasty("receipt"), "sku": nasty("sku1")}
    files = {
        "books": [book_row(1), book_row(2), book_row(4) | {"authors": nasty("authors1")}],
        "ratings": [sale | {"date": "2020-01-01"}],
    }
    for kind, rows in files.items():
        (tmp_path / kind).write_bytes(table(rows[0], rows))
        call_command(f"import_{kind}", tmp_path / kind)
    lists = {name: [nasty(f"{name}3")] for name in ("authors", "genres", "keywords")}
    Api.with_key(catalogue=True).post("/bulk/books/", {"rows": [book_row(3) | lists]})
    books = [Book.objects.get(public_id=nasty(f"book_id{number}")) for number in (1, 2, 3, 4)]
    shelf = StaffShelf.objects.create(title=nasty("shelf"), slug="picks")
    shelf.picks.create(book=books[1], note=nasty("note"))

    reader = make_reader("ada")
    reader.user.username = nasty("username")  # Sign-up refuses it, but a restored backup may not.
    reader.user.save()
    client.force_login(reader.user)
    client.post("/account/", {"region": nasty("region")})
    client.post("/account/tokens/", {"name": nasty("token")})
    client.post(f"/my/mutes/genres/{books[2].main_genre_id}/")
    rate(reader, books[0])
    set_status(reader=reader, book_id=books[2].pk, status="want", source=Source.SITE)
    make_book("Emma", authors=["Jane Austen"])
    waiting, unreadable = row(nasty("row"), nasty("writer")), row("X", "Y", nasty("stars"))
    bring(reader, goodreads(waiting, unreadable, row("Эмма " + nasty("doubt"), "Jane Austen")))
    build_model()
    return SimpleNamespace(books=books, reader=reader)


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.links, self.names = [], set()
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.names |= {tag, *dict(attributes)}
        if tag == "a":
            self.links.append(dict(attributes).get("href") or "")


def crawl(client, starts, within):
    """Follows links, to a few pages of each kind. Returns all that they say, unescaped."""
    queue, seen, said = list(starts), {}, []
    for address in queue:
        parts = urlsplit(address)
        if parts.scheme or not re.match(within, parts.path):
            continue
        kind = (resolve(parts.path).route, *parse_qs(parts.query))
        alike = seen.setdefault(kind, set())
        if address in alike or (len(alike) >= (1 if parts.query else 4) and address not in starts):
            continue
        alike.add(address)
        response = client.get(address, follow=True)
        assert response.status_code == 200, address
        if "html" in response["Content-Type"]:
            page = Page(response.text)
            assert "evil" not in page.names, address
            assert "<evil" not in response.text, address
            # Escaped twice is no longer the same text. Staff edit a description's HTML, though.
            assert "&amp;lt;evil" not in response.text or "<textarea" in response.text, address
            said.append(html.unescape(response.text))
            queue += [urljoin(address, link).partition("#")[0] for link in page.links]
    return "\n".join(said)


def not_shown(text, fields):
    return [field for field in fields.split() if nasty(field) not in text]


def test_in_the_storefront(client, shop):
    client.post("/opinions/", {"change": f"{shop.books[0].pk}:stars:4.5"})
    asked = urlencode(dict.fromkeys(["q", "genre", "language", "sort", "page"], nasty("asked")))
    starts = [
        *("/", *(book.get_absolute_url() for book in shop.books)),
        *(f"{path}?{asked}" for path in ("/search/", "/my/books/", "/import/review/")),
        *(f"/import/?rows={outcome}" for outcome in ("waiting", "unreadable")),
        "/search/suggestions/?q=title1",
        "/discover/?" + urlencode({"q": nasty("asked") + ", short", "book": "<qqq>"}),
    ]
    assert not not_shown(
        crawl(client, starts, within="/(?!api/)"),
        "shop notice title1 title3 authors1 series1 genres1 publisher1 format1 shelf note "
        "username region token row writer stars doubt asked",
    )


def test_in_the_admin(admin_client, shop, run_queued_jobs):
    rows = [{"title": nasty("upload"), nasty("heading"): "x", "price": nasty("price")}]
    file = SimpleUploadedFile(nasty("file").strip("\\") + ".csv", table(rows[0], rows))
    columns = admin_client.post("/admin/import/books/", {"file": file}).url
    form = admin_client.get(columns).context["form"]
    admin_client.post(columns, {f.name: f.value() or "" for f in [*form, *form.options]})
    run_queued_jobs()
    lists = ["catalog/book", "catalog/author", "readers/reader", "readers/sale", "auth/user"]
    starts = [
        *("/admin/", columns, columns.removesuffix("columns/")),
        f"/admin/view-as-reader/?reader={shop.reader.pk}",
        *(f"/admin/catalog/book/{book.pk}/change/" for book in shop.books),
        *(f"/admin/{name}/?{urlencode({'q': nasty('asked')})}" for name in lists),
    ]
    assert not not_shown(
        crawl(admin_client, starts, within="/admin/(?!log|.*/(add|history)/)"),
        "book_id1 sku1 title1 authors1 series1 genres1 publisher1 cover customer receipt shelf "
        "note username region token upload heading price asked",
    )


def test_in_search_scripts_and_links(client, shop):
    book = shop.books[0]
    for query in (nasty("title1"), nasty("series1")):
        assert [*client.get("/search/", {"q": query}).context["books"]] == [book.pk]
    for query in ("%", "_", "' OR '1'='1' -- nothing", "\x00"):
        assert not client.get("/search/", {"q": query}).context["books"]
    page = client.get(book.get_absolute_url()).text
    data = re.search(r'ld\+json">(.*?)</script>', page)[1]
    assert json.loads(data)["name"] == nasty("title1")
    assert re.search(r'href="https://shop\.example/[\w%-]+/[\w%-]+"', page)
    assert press(client, f"{book.pk}:stars:4")["Content-Type"] == "application/json"


@pytest.mark.django_db(transaction=True)
def test_in_mail(client, shop, settings, mailoutbox):
    settings.EMAIL_URL = "memorymail://"
    details = Shop.load()
    details.name += "\r\nBcc: eve@example.org"
    details.save()
    client.post("/accounts/password/reset/", {"email": "ada@example.org"})
    [mail] = sender.submit(lambda: mailoutbox).result()
    message = mail.message()
    assert (message.get_content_type(), message["Bcc"]) == ("text/plain", None)
    assert nasty("shop") in mail.subject
    assert nasty("username") in mail.body


def test_in_exports(client, admin_client, shop, tmp_path):
    exports = {
        "title1 book_id1 row writer": client.get("/account/my-books.csv").getvalue(),
        "sku1 series1 publisher3": admin_client.get("/admin/export/books.csv").getvalue(),
    }
    for command, fields in {"recommendations": "customer title2", "similar": "book_id1"}.items():
        call_command(f"export_{command}", tmp_path / "export.csv")
        exports[fields] = (tmp_path / "export.csv").read_bytes()
    for fields, data in exports.items():
        cells = [c for line in csv.reader(io.StringIO(data.decode("utf-8-sig"))) for c in line]
        assert [cell for cell in cells if re.match(r"\s*[=+@]", cell)] == []
        assert not not_shown("\n".join(cells), fields)
    assert client.get("/account/my-details.json").json()["region"] == nasty("region")
