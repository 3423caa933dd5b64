"""The steps that the admin drives, and imports that are killed half-way."""

import io

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import storages
from django.db import transaction

from bookstore.catalog.importing import files
from bookstore.catalog.models import Book
from bookstore.core.errors import Refusal
from bookstore.core.importing.run import ImportRun
from bookstore.core.jobs import run_job, run_now
from bookstore.core.models import Job
from bookstore.readers.importing import spool
from bookstore.staff.importing.jobs import (
    IMPORTERS,
    apply_upload,
    inspect_upload,
    preview_upload,
)
from tests.factories import make_book
from tests.importing import orders
from tests.importing.samples import activity, catalogue, isbn

pytestmark = pytest.mark.django_db


def upload(content, kind="books", **options):
    name = storages["uploads"].save("upload.csv", ContentFile(content.encode()))
    return {"kind": kind, "name": name, "options": options}


def test_inspection_shows_how_columns_were_understood():
    content = "Stock\nTeitl,Author(s)\nEmma,Jane Austen"
    assert run_now(inspect_upload, upload(content))["columns"] == [
        ["Teitl", "", ["Emma"]],
        ["Author(s)", "authors", ["Jane Austen"]],
    ]
    mapping = {"Teitl": "title", "Author(s)": ""}
    corrected = run_now(inspect_upload, upload(content, mapping=mapping))
    assert [field for _, field, _ in corrected["columns"]] == ["title", ""]


def test_the_preview_is_what_applying_then_does():
    make_book("Emma", editions=[{"sku": "A", "price": 5}, {"sku": "B", "price": 5}])
    parameters = upload("sku,title,price\nA,,6\nB,,5\nC,Dune,7\nD,,8")
    before = catalogue()
    preview = run_now(preview_upload, parameters)
    assert catalogue() == before
    assert [preview[key] for key in ("added", "changed", "unchanged", "refused")] == [1, 1, 1, 1]
    assert preview["examples"][0] == {
        "line": 2,
        "result": "changed",
        "text": "Emma: price 5.00 → 6.00",
    }
    assert run_now(apply_upload, parameters) == preview
    assert Book.objects.count() == 2
    with storages["uploads"].open(preview["refused_file"]) as file:
        assert file.read().decode().splitlines()[1].startswith('5,"Column “title”: No book')


def test_a_missing_upload_is_a_message():
    with pytest.raises(Refusal, match="Upload it again"):
        run_now(apply_upload, {"kind": "books", "name": "gone.csv"})


@pytest.mark.parametrize(
    ("content", "kind", "cause"),
    [
        (orders.SHOPIFY, "books", "orders or sales, not books"),
        (orders.WOOCOMMERCE, "books", "orders or sales, not books"),
        (orders.SQUARE, "books", "orders or sales, not books"),
        ('[{"email": "mia@post.example"}]', "ratings", "JSON"),
    ],
    ids=["Shopify", "WooCommerce", "Square", "JSON"],
)
def test_an_upload_that_cannot_be_used_is_not_kept(content, kind, cause):
    parameters = upload(content, kind)
    with pytest.raises(Refusal, match=cause):
        run_now(inspect_upload, parameters)
    assert not storages["uploads"].exists(parameters["name"])


class Killed(BaseException):
    pass


def kill_at_batch(number):
    stages = []

    def watch(stage, done):
        stages.append(stage.startswith("Saving"))
        if sum(stages) == number:
            raise Killed

    return watch


FILES = {
    "books": "isbn,title,author,year\n"
    + "".join(
        f'{isbn(n)},"T{n % 7} (Saga, #{n % 7})",Ann Lee{n % 7 % 2},{2020 - n}\n' for n in range(20)
    ),
    "ratings": "user_id,book_id,rating\n"
    + "".join(f"u{n % 9},{n % 2},{n % 5 or ''}\n" for n in range(60)),
}


@pytest.mark.parametrize("as_job", [True, False], ids=["job", "command"])
@pytest.mark.parametrize("kind", FILES)
def test_a_killed_import_ends_as_an_unbroken_one_does(monkeypatch, kind, as_job):
    monkeypatch.setattr(files, "BOOKS_IN_A_BATCH", 2)
    monkeypatch.setattr(spool, "ROWS_IN_A_PART", 15)
    make_book("A", public_id="0"), make_book("B", public_id="1")
    parameters, untouched = upload(FILES[kind], kind), (catalogue(), activity())
    with transaction.atomic():
        report, unbroken = run_now(apply_upload, parameters), (catalogue(), activity())
        transaction.set_rollback(True)

    def as_command(**run):
        IMPORTERS[kind].import_file(io.BytesIO(FILES[kind].encode()), run=ImportRun(**run))

    start = (
        (lambda **kill: run_now(apply_upload, parameters, watcher=kill["progress"]))
        if as_job
        else as_command
    )
    with pytest.raises(Killed):
        start(progress=kill_at_batch(3))
    assert (catalogue(), activity()) not in (untouched, unbroken)
    if as_job:
        Job.objects.update(state=Job.State.QUEUED)
        run_job(Job.objects.get().pk)
        assert Job.objects.get().result["summary"] == report["summary"]
    else:
        as_command()
    assert (catalogue(), activity()) == unbroken
