"""Unlinking by age and opting out: the reader goes, and the sale stays, once."""

import io
from datetime import timedelta
from itertools import product

import numpy as np
import pytest
from django.core.files.storage import storages
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.utils import timezone

from bookstore.catalog.models import Book
from bookstore.core.importing.options import ImportOptions
from bookstore.core.importing.run import ImportRun
from bookstore.core.models import Job, Shop
from bookstore.readers import tasks
from bookstore.readers.accounts import delete_reader
from bookstore.readers.bulk.sale_matching import SaleRow
from bookstore.readers.bulk.sales import record_sales
from bookstore.readers.history import has_opted_out
from bookstore.readers.importing import spool
from bookstore.readers.importing.files import ACTIVITY
from bookstore.readers.models import Click, Reader, Sale, SaleCredit
from bookstore.readers.unlinking import opt_out
from bookstore.staff.importing import steps
from recommendations import tasks as model_tasks
from recommendations.engagement import Event, report
from recommendations.live import live_model
from recommendations.models import ModelVersion
from recommendations.shelves import ShelfKey, ShelfKind, Shelves, Viewer
from tests.factories import PASSWORD, make_reader
from tests.importing.orders import SHOPIFY, stock
from tests.shops import build_model

HEADER = "customer,sku,receipt,date\n"


@pytest.fixture(autouse=True)
def _books(db):
    stock()


@pytest.fixture
def load(tmp_path):
    def load(content, *options):
        (tmp_path / "file").write_text(content)
        call_command("import_ratings", tmp_path / "file", *options, stdout=(out := io.StringIO()))
        return out.getvalue()

    return load


@pytest.fixture
def keep(run_queued_jobs):
    def keep(days):
        shop = Shop.load()
        shop.history_days = days
        shop.save()
        tasks.prune()
        run_queued_jobs()

    return keep


@pytest.fixture(params=["by age", "on request"])
def unlink_all(request, keep):
    if request.param == "by age":
        return lambda: keep(30)
    return lambda: [opt_out(reader=reader) for reader in Reader.objects.all()]


def ago(days):
    return (timezone.now() - timedelta(days=days)).date()


def sold():
    return dict(Book.objects.filter(copies_sold__gt=0).values_list("public_id", "copies_sold"))


def linked():
    return sorted(Sale.objects.exclude(reader=None).values_list("reader__external_id", flat=True))


def test_only_old_and_undated_sales_lose_their_readers(load, keep):
    load(f"{HEADER}old,S1,,{ago(30)}\nnew,S1,,{ago(29)}\nundated,S2,7,")
    keep(None)
    assert len(linked()) == 3
    keep(30)
    assert (linked(), sold()) == (["new"], {"1": 2, "2": 1})
    assert "Kept 1 line without a reader" in load(f"{HEADER}late,S3,,{ago(31)}\nnew,S3,,{ago(2)}")
    assert linked() == ["new", "new"]
    assert not Reader.objects.filter(external_id="late")


def test_nothing_that_is_left_depends_on_who_the_reader_was(load, unlink_all):
    load(f"{HEADER}card41,S1,card41/7,{ago(40)}\ncard41,S2,,{ago(41)}\ncard41,S3,,{ago(42)}")
    load(f"{HEADER}card41,S1,,{ago(43)}", "--catch-all", "card41")
    fingerprints = set(Sale.objects.values_list("fingerprint", flat=True))
    unlink_all()
    left = list(Sale.objects.values())
    assert "card41" not in str(left)
    assert not fingerprints & {sale["fingerprint"] for sale in left}
    assert {(s["reader_id"], s["position"], s["file_line"]) for s in left} == {(None, 0, None)}
    assert len({sale["receipt"] for sale in left}) == 4  # Nothing joins one day to another.


@pytest.mark.parametrize(
    ("rest", "released"),
    [*product(["7,2024-03-05", ",2024-03-05", ","], [False, True]), (",not a date", False)],
)
def test_a_file_that_comes_again_links_and_doubles_nothing(load, keep, unlink_all, rest, released):
    lines = (
        "".join(f"{name},S1,{rest}\n" for name in "uuv") + f"CASH01,S1,{rest.replace('7', '8')}\n"
    )
    load(content := f"{HEADER}{lines}w,S2,9,2024-03-25\n")
    if released:
        Sale.objects.update(account=None, file_line=None)
    unlink_all()
    for days in (30, None):
        assert "0 added" in load(content)
        assert "0 added" in load(
            content.replace("sku", "book_id").replace("S1", "1").replace("S2", "2"),
            "--undated",
            "recorded",
        )
        assert (linked(), sold(), Sale.objects.count()) == ([], {"1": 4, "2": 1}, 5)
        keep(days)


def test_a_longer_file_adds_its_new_lines_though_they_are_in_other_parts(load, keep, monkeypatch):
    monkeypatch.setattr(spool, "ROWS_IN_A_PART", 3)
    keep(30)
    for count in (8, 8, 12, 12):
        load(HEADER + "".join(f"u{n},S1,,2024-03-05\n" for n in range(count)))
        assert sold() == {"1": count}


def test_an_import_that_is_resumed_loses_no_unlinked_sale(keep, monkeypatch):
    monkeypatch.setattr(spool, "ROWS_IN_A_PART", 3)
    keep(30)
    content = (HEADER + "".join(f"u{n},S1,,2024-03-05\n" for n in range(12))).encode()
    saved = []

    def die(checkpoint):
        if len(saved) == 3:
            raise SystemExit
        saved.append(checkpoint)

    with pytest.raises(SystemExit):
        ACTIVITY.import_file(io.BytesIO(content), ImportOptions(), ImportRun(save_checkpoint=die))
    assert 0 < sold()["1"] < 12
    ACTIVITY.import_file(io.BytesIO(content), ImportOptions(), ImportRun(checkpoint=saved[-1]))
    assert sold() == {"1": 12}


def test_another_readers_loan_of_that_book_on_that_day_is_their_own(load):
    opt_out(reader=make_reader(external_id="u"))
    load(f"{HEADER}u,S1,,{ago(1)}")
    load(f"{HEADER}v,S1,,{ago(1)}")
    load(f"{HEADER}w,S1,,{ago(1)}\nv,S1,,{ago(1)}\nu,S1,,{ago(1)}")
    assert (linked(), sold()) == (["v", "w"], {"1": 3})


def test_opting_out_outlasts_the_reader(load):
    load(content := f"{HEADER}u,S1,7,{ago(3)}\n")
    opt_out(reader=Reader.objects.get())
    delete_reader(reader=Reader.objects.get())
    load(f"{content}u,S2,8,{ago(1)}")
    assert (Reader.objects.count(), sold()) == (0, {"1": 1, "2": 1})


def test_a_deleted_readers_old_sales_are_not_doubled(load, keep):
    load(content := f"{HEADER}u,S1,7,{ago(40)}\nu,S2,,{ago(40)}\n")
    delete_reader(reader=Reader.objects.get())
    keep(30)
    load(f"{content}\n")
    assert (Reader.objects.count(), sold()) == (0, {"1": 1, "2": 1})


def test_a_retried_event_counts_once_and_a_new_one_counts(unlink_all):
    then = timezone.now() - timedelta(days=40)
    rows = [SaleRow(Book.objects.first().pk, "u", occurred_at=then, event_id=n) for n in "abc"]
    record_sales(rows=rows[:1])
    unlink_all()
    assert [record_sales(rows=rows[:n]).added for n in (1, 2, 3, 3)] == [0, 1, 1, 0]
    assert linked() == []


def test_an_order_that_is_refunded_after_unlinking_is_taken_back(load, unlink_all):
    load(SHOPIFY)
    before = sold()
    unlink_all()
    load(f"{SHOPIFY}\n")
    assert (sold(), linked()) == (before, [])
    load(SHOPIFY.replace("paid,31.00", "refunded,31.00"))
    assert "1" in before.keys() - sold().keys()


@pytest.mark.parametrize("receipts", [False, True])
@pytest.mark.parametrize("imported_first", [False, True])
def test_borrowed_together_survives(load, unlink_all, receipts, imported_first):
    content = HEADER + "".join(
        f"u{n},S{book},{f'{n}-{day}' * receipts},2024-03-{day} 10:0{book}\n"
        for n in range(4)
        for book, day in [(1, 20), (2, 20), (3, 21)]
    )

    def together():
        build_model()
        key = ShelfKey(ShelfKind.BOUGHT_TOGETHER, Book.objects.get(public_id="1").pk)
        shelf = Shelves(Viewer.visitor()).get(key, 5)
        return shelf.title, [item.book.public_id for item in shelf.items]

    for n in range(4):
        make_reader(external_id=f"u{n}")
    if imported_first:
        load(content, "--loans")
        assert together() == ("Borrowed together", ["2"])
    unlink_all()
    load(content, "--loans")
    assert together() == ("Borrowed together", ["2"])
    assert (linked(), sold()) == ([], dict.fromkeys("123", 4))


def test_no_stored_model_goes_on_knowing_the_reader(load, unlink_all):
    load(f"{HEADER}u,S1,,{ago(40)}\nu,S2,,{ago(40)}")
    build_model()
    reader = Reader.objects.get()
    assert np.isin(reader.pk, live_model().engine.owner_ids)
    unlink_all()
    build_model()
    model_tasks.prune()
    assert ModelVersion.objects.count() == 1
    assert not np.isin(reader.pk, live_model().engine.owner_ids)
    build_model()
    model_tasks.prune()
    assert ModelVersion.objects.count() == 2


def test_credit_survives_and_a_refund_still_takes_it_back(load, unlink_all):
    reader, book = make_reader(external_id="u"), Book.objects.get(public_id="1")
    report(ShelfKey(ShelfKind.FOR_YOU), Event.CLICKED, book_id=book.pk, reader=reader)
    Click.objects.update(clicked_at=timezone.now() - timedelta(days=41))
    load(content := f"customer,sku,receipt,date,quantity,price\nu,S1,7,{ago(40)},1,9\n")
    unlink_all()
    load(content.replace(",9", ",8"))
    assert not Click.objects.exists()
    assert list(SaleCredit.objects.values_list("shelf", "copies")) == [("for-you", 1)]
    load(f"{content}u,S1,7,{ago(1)},-1,9")
    assert sorted(SaleCredit.objects.values_list("copies", flat=True)) == [-1, 1]


def test_an_imported_upload_keeps_its_report_and_no_row(admin_client, run_queued_jobs, unlink_all):
    file = SimpleUploadedFile(
        "a.csv", f"{HEADER}card41,S1,,{ago(40)}\ncard41,S9,,{ago(40)}".encode()
    )
    upload = steps.receive(kind="ratings", file=file, owner_id=None)
    steps.preview(upload=upload, options={})
    run_queued_jobs()
    upload.refresh_from_db()
    steps.confirm(upload=upload, preview_id=str(upload.preview_id))
    run_queued_jobs()
    steps.prune()
    assert steps.has_file(upload)
    unlink_all()
    Job.objects.update(finished_at=timezone.now() - timedelta(hours=2))
    steps.prune()
    assert storages["uploads"].listdir("imports")[1] == []
    assert "card41" not in str(list(Job.objects.values()))
    assert "1 added" in admin_client.get(page := f"/admin/uploads/{upload.pk}/").text
    assert "taken back: 1" in admin_client.post(page, {"take_back": ""}, follow=True).text


def test_a_reader_opts_out_with_their_password(client, load):
    reader = make_reader("ada", external_id="u")
    load(f"{HEADER}u,S1,,{ago(1)}")
    client.force_login(reader.user)
    assert "1 so far" in client.post("/account/history/", {"password": "wrong"}).text
    page = client.post("/account/history/", {"password": PASSWORD}, follow=True)
    assert "You have opted out" in page.text
    click = {"event": "clicked", "shelf": "for-you", "book": Book.objects.first().pk}
    assert client.post("/engagement/", click).status_code == 204
    details = client.get("/account/my-details.json").json()
    assert details["opted_out_of_history"]
    assert details["purchases_and_loans"] == details["opened_from_shelves"] == []


def test_staff_opt_a_reader_out_and_it_follows_a_new_card(admin_client, load):
    load(f"{HEADER}u,S1,,{ago(2)}")
    page = f"/admin/readers/reader/{Reader.objects.get().pk}/change/"
    admin_client.post(page, {"external_id": "u"})
    assert linked() == ["u"]
    admin_client.post(page, {"external_id": "u", "opted_out": "on"})
    admin_client.post(page, {"external_id": "new card"})
    assert has_opted_out(Reader.objects.get(external_id="new card"))
    load(f"{HEADER}u,S1,,{ago(2)}\nnew card,S2,,{ago(1)}")
    assert (linked(), sold()) == ([], {"1": 1, "2": 1})


def test_saving_the_setting_starts_the_unlinking(
    admin_client, load, run_queued_jobs, django_capture_on_commit_callbacks
):
    load(f"{HEADER}u,S1,,{ago(40)}")
    form = {"name": "A", "currency": "GBP", "history_days": 0}
    assert "errorlist" in admin_client.post("/admin/core/shop/1/change/", form).text
    with django_capture_on_commit_callbacks(execute=True):
        admin_client.post("/admin/core/shop/1/change/", form | {"history_days": 30})
    run_queued_jobs()
    assert linked() == []
