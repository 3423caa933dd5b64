import json
import re
from types import SimpleNamespace

import pytest
from django.utils import timezone

from bookstore.catalog.models import AuthorAlias, BookIdentifier, GenreAlias
from bookstore.core.models import Shop
from bookstore.readers.accounts import delete_reader
from bookstore.readers.bulk.sales import SaleRow, record_sales
from bookstore.readers.totals import set_excluded
from bookstore.storefront import histograms
from recommendations.models import SimilarOverride
from tests.factories import make_book, make_reader, rate
from tests.shops import build_model
from tests.storefront.pages import books_on

pytestmark = pytest.mark.django_db

EDITIONS = [
    {"isbn": "9780441013593", "format": "Hardback", "price": "25", "quantity": 2},
    {"isbn": "9780441172719", "format": "Paperback", "price": "9.99", "quantity": 1},
    {"sku": "OLD-1", "format": "Used", "price": "2", "quantity": 0},
]


def schema_of(response):
    return json.loads(re.search(r'ld\+json">(.*?)</script>', response.text)[1])


def test_the_cheapest_edition_in_stock_is_offered(client):
    Shop(buy_url="https://shop.example/buy/{isbn}").save()
    page = client.get(make_book(editions=EDITIONS).get_absolute_url()).text
    assert re.findall(r'shop.example/buy/(\d+)"', page) == [
        "9780441172719",
        "9780441013593",
        "9780441172719",
    ]
    assert "£25.00" in page
    assert "Out of stock" in page


def test_search_engines_get_the_book_and_its_offers(client, settings):
    settings.PUBLIC_URL = "https://books.example"
    book = make_book("Dune", authors=["Frank Herbert"], year=1965, editions=EDITIONS)
    rate(make_reader(), book, 4.5)
    response = client.get(book.get_absolute_url())
    schema = schema_of(response)
    assert schema["url"] == f"https://books.example/books/{book.pk}/dune/"
    assert schema["author"] == [{"@type": "Person", "name": "Frank Herbert"}]
    assert schema["aggregateRating"]["ratingValue"] == 4.5
    assert schema["workExample"][2]["offers"]["availability"].endswith("/OutOfStock")
    assert '<meta property="og:title" content="Dune">' in response.text


def test_markup_in_a_books_details_stays_text(client, ann):
    text = '"></script><u>x'
    book = make_book(
        text, authors=[text], genres=[text], series=text, description="<u onclick=x>Sand</u>"
    )
    make_book(series=text, cover_url=f"https://covers.example/{text}")
    rate(ann, book)
    response = client.get(book.get_absolute_url())
    assert schema_of(response)["name"] == text
    links = re.findall(r'href="(/(?:authors|series|genres)/[^"]*)"', response.text)
    for path in [book.get_absolute_url(), *links, "/", "/my/books/", "/welcome/", "/genres/"]:
        page = client.get(path)
        assert page.status_code == 200
        assert not re.search("<u[ >]", page.text)


def test_the_histogram_shows_each_half_star(client):
    book = make_book()
    for stars in (5, 5, 5, 2.5):
        rate(make_reader(), book, stars)
    rate(make_reader(excluded=True), book, 1)
    assert "Ratings by stars. 2.5: 25%. 5: 75%." in client.get(book.get_absolute_url()).text


def test_a_kept_histogram_drops_a_reader_who_is_excluded_or_deleted(client, monkeypatch):
    monkeypatch.setattr(histograms, "ALWAYS_RECOUNTED_BELOW", 1)
    book, fan, critic, leaver = make_book(), make_reader(), make_reader(), make_reader()
    for reader, stars in ((fan, 5), (critic, 1), (leaver, 3)):
        rate(reader, book, stars)
    assert "stars. 1: 33%. 3: 33%. 5: 33%." in client.get(book.get_absolute_url()).text
    set_excluded(reader=critic, excluded=True)
    assert "stars. 3: 50%. 5: 50%." in client.get(book.get_absolute_url()).text
    delete_reader(reader=leaver)
    assert "stars. 5: 100%." in client.get(book.get_absolute_url()).text


def test_a_reader_is_told_what_they_may_make_of_it_and_why(client, ann, small_shop):
    for book in small_shop.fantasy[:4]:
        rate(ann, book)
    forecast = client.get(small_shop.fantasy[4].get_absolute_url()).context["forecast"]
    assert forecast.predicted_stars > 4
    assert forecast.reason.text.startswith("Because you loved Dragon")


def test_a_series_runs_in_order_with_box_sets_last(client):
    box = make_book(series="Earthsea", volume=1, last_volume=3)
    tenth, novella, first = (make_book(series="Earthsea", volume=n) for n in (10, 1.5, 1))
    make_book(series="Earthsea", volume=2, hidden=True)
    in_order = [first.pk, novella.pk, tenth.pk, box.pk]
    assert books_on(client.get(novella.get_absolute_url())) == in_order[:-1]  # The box holds it.
    series = client.get(f"/series/{box.series_id}/", follow=True)
    assert books_on(series) == in_order
    assert "Books 1–3" in series.text


@pytest.mark.parametrize("title", ["Dune", "ألف ليلة وليلة", "ノルウェイの森", "गोदान", "?!"])
def test_a_stale_address_leads_to_the_present_one(client, title):
    book = make_book(title)
    for path in (f"/books/{book.pk}/old-title/", f"/books/{book.pk}/"):
        response = client.get(path, follow=True)
        assert [status for _, status in response.redirect_chain] == [301]
        assert response.context["book"].title == title


def test_merged_books_authors_and_genres_lead_to_their_survivors(client):
    book = make_book("Dune", authors=["Frank Herbert"], genres=["Science Fiction"])
    author = book.authors.get()
    BookIdentifier.objects.create(book=book, scheme="page", value="987654")
    AuthorAlias.objects.create(author=author, key="fherbert", former_id=987654)
    GenreAlias.objects.create(genre=book.genres.get(), key="scifi", slug="sci-fi")
    assert client.get("/books/987654/dune-2/").url == book.get_absolute_url()
    assert client.get("/authors/987654/f-herbert/").url == f"/authors/{author.pk}/frank-herbert/"
    assert client.get("/genres/sci-fi/").url == "/genres/science-fiction/"


def test_a_hidden_book_gives_nothing_away(client, ann):
    book = make_book("Secret", authors=["Secret"], genres=["Secret"], series="Secret", hidden=True)
    for path in (
        f"/books/{book.pk}/",
        f"/authors/{book.authors.get().pk}/",
        f"/series/{book.series_id}/",
        "/genres/secret/",
    ):
        assert client.get(path).status_code == 404
    assert client.post(f"/my/mutes/authors/{book.authors.get().pk}/").status_code == 404
    for section in ("books", "authors", "series", "genres"):
        assert "secret" not in client.get(f"/sitemap-{section}.xml").text


def rows_on(response):
    rows = (part.partition("</h2>") for part in response.text.split('<h2 dir="auto">')[1:])
    return {title: books_on(SimpleNamespace(text=rest)) for title, _, rest in rows}


def test_a_pin_shows_though_its_book_is_in_the_series_or_bought_together(client):
    first, second = (make_book(f"Tides {n}", series="Tides", volume=n) for n in (1, 2))
    atlas, chart = make_book("Atlas"), make_book("Chart")
    sale = {"receipt": "1", "occurred_at": timezone.now()}
    record_sales(rows=[SaleRow(book_id=b.pk, item=b.title, **sale) for b in (first, atlas, chart)])
    for other in (second, atlas):
        SimilarOverride.objects.create(book=first, other=other)
    build_model()
    page = client.get(first.get_absolute_url())
    assert rows_on(page) == {
        "Tides, in order": [first.pk, second.pk],
        "Bought together": [chart.pk],
        "Our staff suggest": [second.pk, atlas.pk],
    }
    assert page.text.count("Chosen by our staff") == 2


def test_the_series_strip_keeps_what_was_read_and_leaves_when_disliked_or_muted(client):
    details = {"series": "Tides", "authors": ["Ann Lee"]}
    books = [make_book(f"Tides {n}", volume=n, **details) for n in (1, 2, 3)]
    reader, url = make_reader("ann"), books[1].get_absolute_url()
    client.force_login(reader.user)
    rate(reader, books[0], 1)
    assert books_on(client.get(url)) == []
    rate(reader, books[0], 5)
    assert books_on(client.get(url)) == [book.pk for book in books]
    reader.muted_authors.add(books[0].authors.get())
    assert books_on(client.get(url)) == []


def test_a_card_says_which_volume_it_is(client):
    make_book("Ebb", series="Tides", volume=3, authors=["Ann Lee"])
    assert "<b>Book 3</b> · <bdi>Ann Lee</bdi>" in client.get("/").text
