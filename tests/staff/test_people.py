import pytest
from allauth.account.models import EmailAddress
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group, Permission, User

from bookstore.catalog.models import Book
from bookstore.readers.models import Rating, Reader, Sale, Source
from bookstore.readers.totals import recount_totals
from bookstore.staff.permissions import EDITORS
from tests.factories import make_book, make_reader, rate
from tests.staff.forms import act, saved, submit

USERS, RATINGS = "/admin/auth/user/", "/admin/readers/rating/"


def totals():
    return Book.objects.values_list(*Book.TOTALS).get()


@pytest.fixture
def helper(editor):
    """Staff who look after accounts, without being a superuser."""
    wanted = ["view_user", "change_user", "delete_user", "view_reader", "delete_reader"]
    editor.user.user_permissions.add(*Permission.objects.filter(codename__in=wanted))
    return editor


def test_adding_changing_and_deleting_a_rating_keeps_totals_right(owner):
    book, reader = make_book(), make_reader()
    saved(owner, f"{RATINGS}add/", reader=reader.pk, book=book.pk, stars=4.0)
    assert totals() == (1, 4, 0)
    rating = Rating.objects.get(source=Source.ADMIN)
    saved(owner, f"{RATINGS}{rating.pk}/change/", stars=2.5)
    assert totals() == (1, 2.5, 0)
    act(owner, RATINGS, "delete_selected", [rating], post="yes")
    assert totals() == (0, 0, 0)


def test_a_status_is_added_and_deleted(owner):
    url, reader = "/admin/readers/readingstatus/", make_reader()
    saved(owner, f"{url}add/", reader=reader.pk, book=make_book().pk, status="want")
    owner.post(f"{url}{reader.statuses.get(status='want').pk}/delete/", {"post": "yes"})
    assert not reader.statuses.exists()


def test_deleting_a_sale_recounts(owner):
    book = make_book()
    sales = [Sale.objects.create(book=book, quantity=n, fingerprint=n) for n in (1, 2)]
    recount_totals([book.pk])
    act(owner, "/admin/readers/sale/", "delete_selected", sales[:1], post="yes")
    assert totals() == (0, 0, 2)


def test_an_excluded_reader_leaves_the_totals_until_counted_again(owner):
    reader = make_reader()
    rate(reader, make_book(), 1)
    act(owner, "/admin/readers/reader/", "exclude_readers", [reader])
    assert totals() == (0, 0, 0)
    act(owner, "/admin/readers/reader/", "include_readers", [reader])
    assert totals() == (1, 1, 0)


def test_ratings_are_found_by_reader_or_by_book(owner):
    by_ada = rate(make_reader("ada"), make_book("Emma"))
    of_dune = rate(make_reader(external_id="C-9"), make_book("Dune"))
    for query, rating in [("Ada@example.org", by_ada), ("C-9", of_dune), ("dune", of_dune)]:
        assert list(owner.get(RATINGS, {"q": query}).context["cl"].result_list) == [rating]


@pytest.mark.parametrize("url", [USERS + "{0.user.pk}/", "/admin/readers/reader/{0.pk}/"])
def test_deleting_a_person_says_what_goes_and_leaves_no_name(owner, url):
    reader = make_reader("ada", external_id="ada-1")
    rate(reader, make_book())
    url = url.format(reader)
    saved(owner, f"{url}change/")
    assert "Ratings: 1" in owner.get(f"{url}delete/").text

    owner.post(f"{url}delete/", {"post": "yes"})

    assert totals() == (0, 0, 0)
    assert list(User.objects.all()) == [owner.user]
    assert not Reader.objects.exists()
    assert not LogEntry.objects.filter(object_repr__contains="ada").exists()


def test_a_new_editor_chooses_a_password_by_link_and_signs_in(owner, client):
    group = Group.objects.get(name=EDITORS)
    account = {"username": "ned", "email": "ned@example.org", "groups": [group.pk]}
    assert "Tick this too" in submit(owner, f"{USERS}add/", account).text
    link = submit(owner, f"{USERS}add/", account, is_staff="on").context["link"]

    password = "seven tall herons"
    client.post(client.get(link).url, {"password1": password, "password2": password})
    client.post("/accounts/login/", {"login": "ned", "password": password})

    assert client.get("/admin/catalog/book/").status_code == 200


def test_a_helper_issues_links_for_readers_but_cannot_take_over_a_colleague(helper, owner):
    reader = make_reader("ada")
    assert (
        "/accounts/password/reset/key/" in helper.post(f"{USERS}{reader.user.pk}/reset-link/").text
    )
    assert helper.get(f"{USERS}{reader.user.pk}/reset-link/").status_code == 405
    for page in ["reset-link", "change", "delete"]:
        assert helper.post(f"{USERS}{owner.user.pk}/{page}/", {"post": "yes"}).status_code == 403
    assert act(helper, USERS, "delete_selected", [owner.user], post="yes").status_code == 403

    saved(helper, f"{USERS}{reader.user.pk}/change/", is_superuser="on", is_staff="on")
    assert not User.objects.filter(username="ada", is_staff=True).exists()


def test_a_superuser_cannot_lock_themselves_out(owner):
    owner.post(f"{USERS}{owner.user.pk}/change/", {"username": "olive"})
    assert owner.post(f"{USERS}{owner.user.pk}/delete/", {"post": "yes"}).status_code == 403
    assert owner.get(USERS).status_code == 200


def test_a_changed_address_replaces_the_one_that_signs_in(owner):
    user = make_reader("ada").user
    EmailAddress.objects.create(user=user, email=user.email, primary=True)
    url = f"{USERS}{user.pk}/change/"
    assert "Another account has" in submit(owner, url, email="Olive@example.org").text
    saved(owner, url, email="New@example.org")
    assert EmailAddress.objects.get(user=user).email == "new@example.org"
