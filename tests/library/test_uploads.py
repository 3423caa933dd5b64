import os
from contextlib import suppress

import pytest
from django.core import serializers
from django.core.files.base import ContentFile
from django.core.files.storage import storages
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError, connection

from bookstore.core.models import Job
from bookstore.readers.library import uploads
from bookstore.readers.models import KeptRow, Library
from tests.factories import make_book, make_reader
from tests.library.exports import PRIVATE_NOTE, bring, doubtful_rows, goodreads, row, stars_of

DATA = goodreads(row("Emma", "Jane Austen"), row("<i>Solaris</i>", "Stanisław Lem"))


@pytest.fixture(autouse=True)
def _signed_in(client, reader, emma):
    client.force_login(reader.user)
    yield
    for name in stored():
        storages["uploads"].delete(f"{uploads.FOLDER}/{name}")


def stored():
    storage = storages["uploads"]
    return storage.listdir(uploads.FOLDER)[1] if storage.exists(uploads.FOLDER) else []


def upload(client, data=DATA):
    return client.post("/import/", {"file": SimpleUploadedFile("export.csv", data)}, follow=True)


def test_a_worker_imports_the_file_and_keeps_neither_it_nor_its_notes(
    client, reader, run_queued_jobs
):
    assert "Waiting for its turn" in upload(client).text
    assert (len(stored()), stars_of(reader)) == (1, {})
    run_queued_jobs()
    assert (stored(), stars_of(reader)) == ([], {"Emma": 4})
    assert client.get("/import/progress/")["HX-Refresh"] == "true"
    page = client.get("/import/?rows=waiting").text
    assert "2 rows from Goodreads" in page
    assert "&lt;i&gt;Solaris" in page
    kept = [*KeptRow.objects.all(), *Library.objects.all(), *Job.objects.all()]
    assert PRIVATE_NOTE not in serializers.serialize("json", kept)


def test_a_refused_file_is_deleted_and_the_page_says_why(client, run_queued_jobs):
    upload(client, b"name,price\nEmma,3\n")
    run_queued_jobs()
    assert "no column for a title" in client.get("/import/").text
    assert stored() == []


def test_a_job_that_is_run_again_after_its_file_has_gone_succeeds(client, run_queued_jobs):
    upload(client)
    run_queued_jobs()
    Job.objects.update(state=Job.State.QUEUED)
    run_queued_jobs()
    assert Job.objects.get().state == Job.State.DONE


@pytest.mark.parametrize(("failures", "stars"), [(2, {"Emma": 4}), (3, {})])
def test_the_file_outlasts_a_passing_database_error(
    client, reader, run_queued_jobs, failures, stars
):
    def busy(execute, sql, *arguments):
        if "readers_library" in sql:
            raise OperationalError("database is locked")
        return execute(sql, *arguments)

    upload(client)
    for _ in range(failures):
        assert len(stored()) == 1
        with connection.execute_wrapper(busy), suppress(OperationalError):
            run_queued_jobs()
        Job.objects.filter(state=Job.State.RUNNING).update(state=Job.State.QUEUED)
    run_queued_jobs()
    assert (stored(), stars_of(reader)) == ([], stars)


def test_one_import_at_a_time(client):
    upload(client)
    assert "still being imported" in upload(client).text
    assert (len(stored()), Job.objects.count()) == (1, 1)


def test_a_file_past_the_limit_is_not_stored(client, monkeypatch):
    monkeypatch.setattr(uploads, "MAX_BYTES", 10)
    assert "The file is over" in upload(client).text
    assert stored() == []


def test_uploads_are_rate_limited(client):
    assert [upload(client).status_code for _ in range(11)] == [200] * 10 + [429]


def test_only_old_files_that_no_job_needs_are_swept(client):
    upload(client)
    storage = storages["uploads"]
    [needed] = stored()
    for name in ("stray", "just-arrived"):
        storage.save(f"{uploads.FOLDER}/{name}", ContentFile(DATA))
    for name in ("stray", needed):
        os.utime(storage.path(f"{uploads.FOLDER}/{name}"), (0, 0))
    uploads.delete_stray_uploads()
    assert set(stored()) == {needed, "just-arrived"}


def test_a_report_is_private_and_can_be_forgotten(client, reader):
    bring(make_reader("bob"), DATA)
    assert "Solaris" not in client.get("/import/?rows=waiting").text
    bring(reader, DATA)
    client.post("/import/forget/")
    assert [library.reader.user.username for library in Library.objects.all()] == ["bob"]
    assert stars_of(reader) == {"Emma": 4}
    client.logout()
    for path in ("/import/", "/import/review/", "/import/progress/", "/account/my-books.csv"):
        assert client.get(path).url.startswith("/accounts/login/")


def test_the_reader_can_look_for_a_book_that_was_not_offered(client, reader):
    other = make_book("Northanger Abbey")
    bring(reader, goodreads(row("Нортенгерское аббатство", "Jane Austen")))
    pk = doubtful_rows(reader).get().pk
    assert "Northanger Abbey" in client.get(f"/import/review/?find-{pk}=northanger").text
    for bad in ({"row": pk, "book": 10**30}, {"row": 10**30}, {"row": "x"}, {"book": other.pk}):
        assert client.post("/import/review/", bad).status_code < 500
    client.post("/import/review/", {"row": pk, "book": other.pk})
    assert stars_of(reader) == {"Northanger Abbey": 4}


@pytest.mark.parametrize(
    "path", ["/import/?rows=added", "/import/review/", "/account/my-books.csv"]
)
def test_queries_are_bounded(client, reader, path, django_assert_max_num_queries):
    rows = [row(f"Книга {number}", "Jane Austen") for number in range(30)]
    for number in range(30):
        rows.append(row(make_book(f"Tale {number}", authors=["Ann Lee"]).title, "Ann Lee"))
    bring(reader, goodreads(*rows))
    client.get(path)
    with django_assert_max_num_queries(11):
        assert client.get(path).status_code == 200
