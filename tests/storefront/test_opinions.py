from datetime import UTC, datetime

import pytest
from django.urls import reverse

from bookstore.readers.models import Rating, Source
from recommendations.shelves import Viewer
from tests.factories import PASSWORD, make_book, make_reader, rate
from tests.storefront.pages import press


@pytest.fixture
def book(db):
    return make_book("Dune")


def test_half_stars_are_saved_and_shown(client, ann, book):
    answer = press(client, f"{book.pk}:stars:3.5").json()
    assert answer["opinion"] == {"stars": 3.5, "status": ""}
    assert ann.ratings.get().stars == 3.5
    assert 'data-stars="3.5"' in client.get(book.get_absolute_url()).text


@pytest.mark.parametrize("date", [None, datetime(1965, 8, 1, 9, 0, 0, 500, tzinfo=UTC)])
@pytest.mark.parametrize("change", ["stars:5", "stars:0", "status:dismissed", "status:"])
def test_undo_puts_back_the_date_place_and_source_too(client, ann, book, change, date):
    origin = {"book": book, "position": 0, "source": Source.LIBRARY}
    ann.ratings.create(stars=2, rated_at=date, **origin)
    ann.statuses.create(status="want", changed_at=date, **origin)

    def opinions():
        return [rows.values().get() | {"id": 0} for rows in (ann.ratings, ann.statuses)]

    before = opinions()
    press(client, press(client, f"{book.pk}:{change}").json()["undo"])
    assert opinions() == before


def test_an_undo_lends_its_date_and_source_to_nothing_else(client, ann, book):
    other, bea = make_book("Emma"), make_reader("bea")
    rate(ann, book, 2, source=Source.IMPORT)
    undo = press(client, f"{book.pk}:stars:0").json()["undo"]
    seal = undo.partition("~")[2]
    for change in (f"{other.pk}:stars:2~{seal}", f"{book.pk}:stars:5~{seal}", f"{undo}é"):
        assert "no longer be undone" in press(client, change).json()["error"]
    client.force_login(bea.user)
    assert press(client, undo).status_code == 400
    assert not Rating.objects.exists()


@pytest.mark.parametrize(("status", "left"), [("want", ""), ("dismissed", ""), ("read", "read")])
@pytest.mark.parametrize("signed_in", [True, False])
def test_rating_a_book_takes_it_off_the_lists_of_unread_books(
    client, book, signed_in, status, left
):
    def shown(stars, status):
        page = client.get(book.get_absolute_url())
        return f'data-stars="{stars}" data-status="{status}"' in page.text

    if signed_in:
        client.force_login(make_reader("ann").user)
    press(client, f"{book.pk}:status:{status}")
    undo = press(client, f"{book.pk}:stars:4").json()["undo"]
    assert shown(4, left)
    press(client, undo)
    assert shown(0, status)
    press(client, f"{book.pk}:stars:4")
    press(client, f"{book.pk}:stars:0")
    assert shown(0, left)


def test_a_rating_from_long_ago_leaves_a_wish_to_read_the_book_again(client, ann, book):
    press(client, f"{book.pk}:status:want")
    rate(ann, book, rated_at=datetime(2001, 1, 1, tzinfo=UTC))
    assert ann.statuses.get().status == "want"


def test_a_chosen_genre_is_set_aside_only_while_it_is_muted(client, ann):
    poetry, drama = (make_book(genres=[name]).main_genre for name in ("Poetry", "Drama"))
    mute = reverse("storefront:mute_genre", args=[poetry.pk])

    def chosen():
        shown = {genre.pk for genre in client.get("/my/taste/").context["favourites"]}
        assert shown == set(Viewer.of_reader(ann).history.favourite_genre_ids)
        assert shown == client.get("/welcome/").context["chosen"]
        return shown

    client.post("/welcome/", {"genre": "poetry"})
    client.post(mute)
    assert chosen() == set()
    client.post("/welcome/", {"genre": "drama"})
    assert chosen() == {drama.pk}
    client.post(mute, {"unmute": ""})
    assert chosen() == {poetry.pk, drama.pk}


def test_undo_of_a_first_rating_leaves_none(client, ann, book):
    press(client, press(client, f"{book.pk}:stars:4").json()["undo"])
    assert not ann.ratings.exists()


@pytest.mark.parametrize(
    "change",
    ["", "{}:stars:7", "{}:stars:3.3", "{}:stars:nan", "{}:stars", "{}:status:burnt", "x:stars:3"],
)
def test_a_malformed_change_is_refused_with_a_reason(client, ann, book, change):
    response = press(client, change.format(book.pk))
    assert response.status_code == 400
    assert "rating" in response.json()["error"]
    assert not ann.ratings.exists()


def test_a_hidden_book_cannot_be_rated(client, ann):
    response = press(client, f"{make_book(hidden=True).pk}:stars:4")
    assert response.json() == {"error": "This book is no longer in the catalogue."}


def test_a_plain_form_returns_to_its_page_and_offers_undo(client, ann, book):
    form = {"change": f"{book.pk}:stars", f"stars-{book.pk}": "4.5"}
    response = client.post("/opinions/", form, headers={"Referer": "/my/books/"}, follow=True)
    assert response.redirect_chain == [("/my/books/", 302)]
    assert f'value="{book.pk}:stars:0">Undo' in response.text
    assert ann.ratings.get().stars == 4.5


def test_a_plain_form_never_leads_to_another_site(client, ann, book):
    form = {"change": f"{book.pk}:status:want"}
    assert client.post("/opinions/", form, headers={"Referer": "//example.org/"}).url == "/"


def test_ratings_from_the_first_minute_say_so(client, ann, book):
    press(client, f"{book.pk}:stars:4", shelf="onboarding")
    assert ann.ratings.get().source == Source.ONBOARDING


def test_what_a_visitor_said_is_kept_once_they_sign_in(client, book):
    reader, undone, withdrawn = make_reader("bea"), make_book("Emma"), make_book("Ulysses")
    for change in ("stars:2", "stars:4.5", "status:want"):
        press(client, f"{book.pk}:{change}")
    press(client, press(client, f"{undone.pk}:stars:1").json()["undo"])
    press(client, f"{withdrawn.pk}:stars:1")
    withdrawn.delete()
    assert not Rating.objects.exists()
    assert 'data-stars="4.5" data-status="want"' in client.get(book.get_absolute_url()).text

    page = client.post("/accounts/login/", {"login": "bea", "password": PASSWORD}, follow=True)
    assert "We kept what you said about 1 book" in page.text
    assert reader.ratings.values_list("book", "stars").get() == (book.pk, 4.5)
    assert reader.statuses.get().status == "want"

    press(client, f"{book.pk}:stars:0")
    client.get("/")
    assert not reader.ratings.exists()


def test_shelves_are_credited_with_first_ratings_and_wants(client, ann, book, shelf_counts):
    for change in ("stars:4", "stars:5", "status:want", "status:want", "status:dismissed"):
        press(client, f"{book.pk}:{change}", shelf="because-7")
    client.post("/engagement/", {"event": "shown", "shelf": ["because-7", "popular", "popular"]})
    client.post("/engagement/", {"event": "clicked", "shelf": "popular"})
    assert shelf_counts() == {"because": (1, 0, 1, 1), "popular": (1, 1, 0, 0)}


def test_crawlers_and_unknown_shelves_are_not_counted(client, book, shelf_counts):
    client.get("/")
    crawler = {"User-Agent": "Mozilla/5.0 (compatible; Googlebot/2.1)"}
    client.post("/engagement/", {"event": "shown", "shelf": "popular"}, headers=crawler)
    client.post("/engagement/", {"event": "shown", "shelf": ["staff-99", "nonsense"]})
    assert shelf_counts() == {}
