import csv
import io
from datetime import timedelta

import pytest
from django.core.files.storage import storages
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from bookstore.catalog.models import Book, Edition, Genre
from bookstore.core.models import Job
from bookstore.core.tables import limits
from bookstore.readers.models import Rating, Reader, Sale
from bookstore.staff.importing import steps
from bookstore.staff.merging.merges import merge_books
from bookstore.staff.models import Upload
from bookstore.staff.tasks import prune_uploads
from tests.factories import make_book
from tests.importing.orders import SHOPIFY, WOOCOMMERCE, stock
from tests.staff.forms import saved, workbook

BOOKS = "Title;Author;ISBN\nEmma;Austen, Jane;9780141439587\nMort;T. Pratchett;9780552131063\n"


class Wizard:
    """One file's way through the screens."""

    def __init__(self, client, work, content, kind="books"):
        self.client, self.work = client, work
        file = SimpleUploadedFile(
            "stock.csv", content.encode() if type(content) is str else content
        )
        self.columns_url = client.post(f"/admin/import/{kind}/", {"file": file}).url
        self.url = self.columns_url.removesuffix("columns/")

    def preview(self, corrections=(), **options):
        form = self.client.get(self.columns_url).context["form"]
        values = {field.name: field.value() or "" for field in [*form, *form.options]} | options
        values |= {
            field.name: dict(corrections)[field.label]
            for field in form
            if field.label in corrections
        }
        response = self.client.post(self.columns_url, values)
        self.work()
        return (
            self.client.get(response.url, follow=True) if response.status_code == 302 else response
        )

    def confirm(self, page):
        self.client.post(self.url, {"preview": page.context["upload"].preview_id})
        self.work()
        return self.client.get(self.url, follow=True)

    def run(self, corrections=(), **options):
        return self.confirm(self.preview(corrections, **options)).context["job"].result


@pytest.fixture
def upload(owner, run_queued_jobs):
    return lambda *arguments: Wizard(owner, run_queued_jobs, *arguments)


def titles():
    return sorted(Book.objects.values_list("title", flat=True))


def test_nothing_changes_until_the_preview_is_confirmed(upload):
    wizard = upload(BOOKS)
    preview = wizard.preview()
    assert (preview.context["job"].result["added"], titles()) == (2, [])
    assert "has finished" in wizard.confirm(preview).text
    assert titles() == ["Emma", "Mort"]

    wizard.confirm(preview)
    assert Job.objects.filter(handler__endswith="apply_upload").count() == 1


def test_a_preview_that_is_out_of_date_cannot_be_confirmed(upload):
    wizard = upload(BOOKS)
    first = wizard.preview()
    wizard.preview(whole_stock="on")
    assert "changed since that preview" in wizard.confirm(first).text
    assert titles() == []


def test_what_the_screen_calls_unused_is_not_used(upload):
    upload("Title,Blurb,Summary\nEmma,Wrong,Also wrong\n").run({"Blurb": ""})
    assert Book.objects.get().description == ""


@pytest.mark.parametrize(
    ("corrections", "message"),
    [({"Author": "title"}, "More than one column"), ({"Title": "", "ISBN": ""}, "must be set to")],
)
def test_columns_that_cannot_work_are_explained(upload, corrections, message):
    assert message in upload(BOOKS).preview(corrections).text


def test_another_sheet_is_shown_before_it_is_previewed(upload):
    wizard = upload(workbook(Old=[["Title", "Author"], ["Emma", "A"]], New=[["Name"], ["Mort"]]))
    page = wizard.preview(sheet="New")
    assert [column.heading for column in page.context["form"].columns] == ["Name"]
    wizard.run()
    assert titles() == ["Mort"]


def test_an_ambiguous_file_comes_back_to_the_option_that_settles_it(upload):
    make_book(public_id="1")
    wizard = upload("customer,book_id,rating\nC1,1,8\n", "ratings")
    page = wizard.preview()
    assert "Say what the ratings are out of (under Options)." in page.text
    assert "Ratings are out of" in page.text
    wizard.run(scale=10)
    assert Rating.objects.get().stars == 4


def test_refused_rows_download_with_line_and_cause(upload, owner):
    wizard = upload(BOOKS + ";Nobody;9780552131064\n")
    assert "wrong check digit" in wizard.preview().text
    text = owner.get(f"{wizard.url}refused.csv").getvalue().decode("utf-8-sig")
    [row] = csv.DictReader(io.StringIO(text))
    assert (row["line"], row["Author"]) == ("4", "Nobody")
    assert "check digit" in row["cause"]


def test_whole_stock_marks_absent_editions_out_of_stock(upload):
    make_book("Dune", editions=[{"sku": "D", "quantity": 3}])
    upload(BOOKS).run(whole_stock="on")
    assert Edition.objects.get(sku="D").quantity == 0


def test_the_export_imports_back_unchanged(upload, owner):
    make_book("=Brontë", authors=["A, B"], editions=[{"isbn": "9780141439587", "sku": "007"}])
    result = upload(owner.get("/admin/export/books.csv").getvalue()).run()
    assert (result["rows"], result["unchanged"]) == (1, 1)


def test_importing_the_same_files_after_a_merge_changes_nothing(upload):
    books = "book_id,title,author,isbn\n1,Emma,Jane Austen,\n2,Emma: A Novel,J. Austen,0141439580\n"
    sales = "customer,book_id,date\nC1,2,2024-05-01\n"
    upload(books).run()
    upload(sales, "ratings").run()
    merge_books(loser=Book.objects.get(public_id="2"), survivor=Book.objects.get(public_id="1"))
    before = Book.objects.values("title", "byline", "public_id").get()

    assert upload(books).run()["refused"] == upload(sales, "ratings").run()["refused"] == 0

    assert Book.objects.values("title", "byline", "public_id").get() == before
    assert Sale.objects.count() == 1


def test_a_genre_that_staff_renamed_keeps_its_books_when_the_old_file_comes_again(upload, owner):
    books = "title,author,section\nDune,Frank Herbert,SF\n"
    upload(books).run()
    saved(owner, f"/admin/catalog/genre/{Genre.objects.get().pk}/change/", name="Space Opera")
    upload(books).run()
    assert [genre.name for genre in Genre.objects.all()] == ["Space Opera"]


def test_a_large_file_is_left_to_the_worker(upload, owner, monkeypatch):
    monkeypatch.setattr(steps, "SMALL_FILE_BYTES", 10)
    wizard = upload(BOOKS)
    assert "Waiting for the worker" in owner.get(wizard.columns_url).text
    wizard.work()
    assert wizard.run()["added"] == 2


def test_an_import_that_stopped_can_be_tried_again(upload, owner):
    wizard = upload(BOOKS)
    page = wizard.preview()
    owner.post(wizard.url, {"preview": page.context["upload"].preview_id})
    Job.objects.filter(state="queued").update(state="failed", error="The disk is full.")
    assert "The disk is full." in owner.get(wizard.url).text
    wizard.confirm(page)
    assert titles() == ["Emma", "Mort"]


@pytest.mark.parametrize("content", [b"  \n", b"PK\x03\x04 cut short"])
def test_an_unreadable_file_gets_a_message(upload, owner, content):
    page = owner.get(upload(content).url, follow=True)
    assert page.context["error"]
    assert "Error" not in page.context["error"]


def test_a_file_past_the_limit_is_not_stored(owner, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", limits.MEGABYTE)
    file = SimpleUploadedFile("big.csv", bytes(limits.MEGABYTE + 1))
    assert "is over 1 MB" in owner.post("/admin/import/books/", {"file": file}).text
    assert not Upload.objects.exists()


def test_an_editor_reaches_no_part_of_a_sales_import(upload, editor, client):
    wizard = upload("customer,book_id\nC1,1\n", "ratings")
    for url in [
        "/admin/import/ratings/",
        wizard.url,
        wizard.columns_url,
        f"{wizard.url}refused.csv",
    ]:
        assert editor.get(url).status_code == editor.post(url).status_code == 403
        assert client.get(url).url.startswith("/admin/login/")


def test_old_uploads_go_with_their_files_and_reports_unless_still_being_imported(upload, owner):
    old, busy, new = (upload(BOOKS + ";Nobody;1\n") for _ in range(3))
    old.run()
    new.run()
    owner.post(busy.url, {"preview": busy.preview().context["upload"].preview_id})
    first, second, _ = Upload.objects.order_by("pk")
    Upload.objects.filter(pk__lte=second.pk).update(created_at=timezone.now() - timedelta(days=8))
    job_ids = [job.pk for job in first.jobs]
    files = [first.stored_name, first.application.result["refused_file"]]
    assert all(map(storages["uploads"].exists, files))

    prune_uploads()

    assert [owner.get(wizard.url).status_code for wizard in (old, busy, new)] == [404, 200, 200]
    assert not any(map(storages["uploads"].exists, files))
    assert not Job.objects.filter(pk__in=job_ids).exists()


def test_sales_imported_by_mistake_are_taken_back_and_imported_as_loans(upload, owner):
    make_book(public_id="1")
    wizard = upload("patron,book_id\n7,1", "ratings")
    assert "Take back its sales" in wizard.confirm(wizard.preview()).text
    assert owner.post(wizard.url, {"take_back": ""}).url == wizard.columns_url
    assert Book.objects.get().copies_sold == 0
    wizard.run(loans="on")
    assert Sale.objects.get().kind == "loan"


def test_undated_repeats_come_back_to_the_question(upload):
    make_book(public_id="1"), make_book("Other", public_id="2")
    upload("customer,book_id\nC1,1\n", "ratings").run()
    wizard = upload("customer,book_id\nC1,1\nC2,2\n", "ratings")
    assert "new sales or already recorded. Say which (under Options)" in wizard.preview().text
    assert wizard.run(undated="new")["added"] == 2


def test_two_columns_that_could_be_the_id_must_be_chosen_between(upload):
    wizard = upload("id,book_id,title\n10,20,North\n20,10,South\n")
    assert "could each be" in wizard.preview().text
    wizard.run({"id": "book_id"})
    assert Book.objects.get(identifiers__value="10").title == "North"


def test_a_mostly_refused_file_needs_a_tick(upload):
    wizard = upload("isbn,title\n,North\n123,\n456,\n")
    assert "Most rows were refused" in wizard.preview().text
    assert wizard.run(partial="on")["added"] == 1


def test_a_sale_is_known_by_either_name_after_a_merge(upload):
    kept, gone = make_book(public_id="1"), make_book("Other", public_id="2")
    upload("receipt,book_id\n7,2\n", "ratings").run()
    merge_books(loser=gone, survivor=kept)
    assert upload("receipt,book_id\n7,1\n", "ratings").run()["unchanged"] == 1


def all_that_is_kept():
    storage = storages["uploads"]
    files = [storage.open(f"imports/{name}") for name in storage.listdir("imports")[1]]
    kept = b"".join(file.read() for file in files).decode()
    for file in files:
        file.close()
    return f"{kept} {list(Job.objects.values())}"


@pytest.mark.parametrize(
    ("content", "added"),
    [(SHOPIFY, 4), (workbook(Orders=list(csv.reader(WOOCOMMERCE.splitlines()))), 3)],
    ids=["text", "workbook"],
)
def test_customers_details_leave_an_upload_as_soon_as_it_is_read(upload, content, added):
    stock()
    wizard = upload(content, "ratings")
    shown = wizard.client.get(wizard.columns_url).text + all_that_is_kept()
    preview = wizard.preview()
    report = wizard.confirm(preview)
    assert "Format: " in preview.text
    assert report.context["job"].result["added"] == Sale.objects.count() == added
    shown += preview.text + report.text + all_that_is_kept()
    assert not [word for word in ("post.example", "Quill", "555 010") if word in shown]
    assert steps.take_back(upload=Upload.objects.get()) == added


def test_readers_are_imported(upload):
    upload("Email,Surname,Born,County\nmia@post.example,Quill,1980,Kent\n", "readers").run()
    assert Reader.objects.values_list("birth_year", "region").get() == (1980, "Kent")
    assert "Quill" not in all_that_is_kept().split("[{")[0]
