"""Merges and bulk edits that are too large for a request. Here, more than two books is large."""

import pytest
from django.contrib.admin.models import LogEntry

from bookstore.catalog.models import Author, Book, Genre, Series
from bookstore.core.errors import Refusal
from bookstore.core.importing.run import ImportRun
from bookstore.core.models import Job
from bookstore.readers.models import Sale
from bookstore.staff import long_edits
from bookstore.staff.merging import in_batches
from bookstore.staff.merging.in_batches import merge_all
from bookstore.staff.merging.mergeables import merge_url
from tests.factories import make_book, make_reader, rate
from tests.staff.forms import act, saved

BOOKS = "/admin/catalog/book/"


@pytest.fixture(autouse=True)
def _small_batches(monkeypatch):
    monkeypatch.setattr(long_edits, "MOST_BOOKS_IN_A_REQUEST", 2)
    monkeypatch.setattr(in_batches, "BOOKS_IN_A_BATCH", 2)


@pytest.fixture
def books(db):
    names = [["Bo", "Cy", "Ann"], ["Bo"], ["Cy", "Bo"], ["Bo"], ["Bo", "Ann"], ["Ann"]]
    return [make_book(authors=each, genres=each, series=each[0]) for each in names]


def merge_ids(model):
    return [model.objects.get(name=name).pk for name in ("Ann", "Bo", "Cy")]


@pytest.mark.parametrize(
    ("model", "column"),
    [(Genre, "main_genre__name"), (Author, "byline"), (Series, "series__name")],
)
def test_a_large_merge_is_a_job_that_a_double_click_starts_once(
    editor, books, run_queued_jobs, model, column
):
    ids, kind = merge_ids(model), model._meta.model_name
    first, second = (editor.post(merge_url(kind, ids), {"survivor": ids[0]}) for _ in range(2))
    assert first.url == second.url
    assert "<progress" in editor.get(first.url).text
    assert "Merging into “Ann”</a> is under way" in editor.get("/admin/").text
    assert model.objects.count() == 3

    run_queued_jobs()

    assert "Merged into “Ann”." in editor.get(first.url, follow=True).text
    assert list(Book.objects.values_list(column, flat=True)) == ["Ann"] * 6
    assert model.objects.get().books.count() == 6
    assert LogEntry.objects.filter(user=editor.user).count() == 2


def interrupted(**arguments):
    """Stops the merge after its first batch."""

    def stop(stage, done):
        if done:
            raise Refusal("Stopped.")

    with pytest.raises(Refusal, match="Stopped"):
        merge_all(ImportRun(progress=stop), **arguments)


def test_a_merge_commits_as_it_goes_and_can_be_run_again(editor, books):
    ann, bo, cy = merge_ids(Author)
    merge = {"kind": "author", "survivor_id": ann, "loser_ids": [bo, cy], "user_id": editor.user.pk}
    interrupted(**merge)
    bylines = Book.objects.order_by("pk").values_list("byline", flat=True)
    assert list(bylines[:3]) == ["Ann, Cy", "Ann", "Cy, Bo"]
    for _ in range(2):
        merge_all(ImportRun(), **merge)
    assert set(bylines) == {"Ann"}


def test_much_rated_books_merge_in_batches_with_right_totals_throughout(editor):
    kept, gone = make_book(), make_book()
    readers = [make_reader() for _ in range(45)]
    for reader in readers:
        rate(reader, gone, 2)
    rate(readers[0], kept, 5)  # Newer, and in the first batch.
    Sale.objects.create(book=gone, fingerprint="a")
    merge = {"kind": "book", "survivor_id": kept.pk, "loser_ids": [gone.pk]}
    totals = Book.objects.order_by("pk").values_list(*Book.TOTALS)

    interrupted(**merge, user_id=editor.user.pk)
    assert list(totals) == [(20, 43, 0), (25, 50, 1)]
    merge_all(ImportRun(), **merge, user_id=editor.user.pk)
    assert list(totals.all()) == [(45, 93, 1)]


def test_a_large_bulk_edit_skips_a_book_deleted_while_it_waited(editor, books, run_queued_jobs):
    genre = Genre.objects.create(name="Odes")
    url = act(editor, BOOKS, "set_genre", books, apply="", genre=genre.pk).url
    books[0].delete()
    run_queued_jobs()
    assert editor.get(url).url == BOOKS
    assert list(Book.objects.values_list("main_genre", flat=True)) == [genre.pk] * 5


def test_a_failure_is_shown_to_whoever_started_it(editor, owner, books, run_queued_jobs):
    genre = Genre.objects.create(name="Odes")
    url = act(editor, BOOKS, "set_genre", books, apply="", genre=genre.pk).url
    genre.delete()
    run_queued_jobs()
    assert "merged or deleted by someone else" in editor.get(url).text
    assert "stopped part of the way" in editor.get("/admin/").text
    assert owner.get(url).status_code == 404


def test_the_many_books_of_a_renamed_author_follow_in_a_job(editor, books, run_queued_jobs):
    saved(editor, f"/admin/catalog/author/{merge_ids(Author)[1]}/change/", name="Beau")
    assert Job.objects.count() == 1
    run_queued_jobs()
    assert Book.objects.filter(byline__contains="Beau").count() == 5
