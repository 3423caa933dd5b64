import io

import pytest
from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.core.files.storage import storages
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.test import Client

from bookstore.core.models import Job
from bookstore.readers.library.uploads import start_import
from bookstore.readers.models import Reader, Sale
from tests.factories import PASSWORD, make_book, make_reader, rate
from tests.library.exports import bring, goodreads, row


@pytest.fixture
def reader(db, client):
    reader = make_reader("adelaide", region="Powys")
    client.force_login(reader.user)
    return reader


def test_birth_year_and_region_are_optional(client, reader):
    for year, region, saved in (
        ("1980", " North  Wales ", (1980, "North Wales")),
        ("80", "Kent", (1980, "North Wales")),
        ("", "", (None, "")),
    ):
        client.post("/account/", {"birth_year": year, "region": region})
        assert Reader.objects.values_list("birth_year", "region").get() == saved


def test_downloads_hold_the_readers_own_data(client, reader):
    emma = make_book("Émile")
    rate(reader, emma, 3.5)
    rate(make_reader(), make_book("Another's Book"))
    Sale.objects.create(book=emma, reader=reader, fingerprint="1")
    books = client.get("/account/my-books.csv")
    [_, line] = books.content.decode("utf-8-sig").splitlines()
    assert line.startswith(f"{emma.public_id},3.5,")
    assert "no-store" in books["Cache-Control"]
    details = client.get("/account/my-details.json").json()
    assert (details["region"], details["purchases_and_loans"][0]["title"]) == ("Powys", "Émile")


def test_nothing_of_a_deleted_reader_remains(client, reader, django_capture_on_commit_callbacks):
    emma, staff = make_book("Emma"), User.objects.create_user("staff")
    rate(reader, emma)
    Sale.objects.create(book=emma, reader=reader, receipt="till-77", fingerprint="1")
    data = goodreads(row("Solaris", "Stanisław Lem"))
    bring(reader, data)
    upload = start_import(reader=reader, upload=SimpleUploadedFile("a", data)).parameters["upload"]
    LogEntry.objects.log_actions(staff.pk, User.objects.filter(username="adelaide"), CHANGE)
    Client().post("/accounts/login/", {"login": "adelaide", "password": PASSWORD})
    Client().force_login(staff)
    reader.user.refresh_from_db()
    client.force_login(reader.user)
    with django_capture_on_commit_callbacks(execute=True):
        response = client.post("/account/delete/", {"password": PASSWORD}, follow=True)
    assert "have been deleted" in response.text
    dump = io.StringIO()
    call_command("dumpdata", stdout=dump)
    traces = ["adelaide", reader.external_id, "Powys", "Solaris", "till-77"]
    assert [trace for trace in traces if trace in dump.getvalue()] == []
    assert [one.get_decoded()["_auth_user_id"] for one in Session.objects.all()] == [str(staff.pk)]
    assert not Job.objects.exists()
    assert not storages["uploads"].exists(upload)
    emma.refresh_from_db()
    assert (emma.rating_count, emma.copies_sold) == (0, 1)


def test_deleting_needs_the_password(client, reader):
    client.get("/account/delete/")
    client.post("/account/delete/", {"password": "wrong"})
    assert Reader.objects.exists()


def test_the_only_administrator_cannot_leave(client, reader):
    User.objects.update(is_superuser=True)
    assert "only administrator" in client.post("/account/delete/", {"password": PASSWORD}).text
    assert Reader.objects.exists()


@pytest.mark.parametrize("path", ["/account/", "/account/delete/", "/accounts/email/"])
def test_queries_are_bounded(client, reader, path, django_assert_max_num_queries):
    client.get(path)
    with django_assert_max_num_queries(6):
        assert client.get(path).status_code == 200
