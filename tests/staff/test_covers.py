from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from bookstore.catalog.models import Book
from bookstore.staff import covers
from bookstore.staff.merging.merges import merge_books
from bookstore.staff.models import Upload
from tests.factories import make_book
from tests.staff.forms import saved, submit


def picture(size, kind="PNG", mode="RGB", colour=0, **options):
    file = BytesIO()
    Image.new(mode, size, colour).save(file, kind, **options)
    return file.getvalue()


def upload(send, client, book, content):
    url = f"/admin/catalog/book/{book.pk}/change/"
    return send(client, url, cover=SimpleUploadedFile("cover.html", content))


def test_a_photo_is_served_upright_smaller_and_without_its_metadata(editor, client):
    exif = Image.Exif()
    exif[0x0112], exif[0x013B] = 6, "A. Photographer"  # On its side, and signed.
    upload(saved, editor, make_book(), picture((3000, 2000), "JPEG", "CMYK", exif=exif))

    response = client.get(Book.objects.get().cover.url)

    content = response.getvalue()
    assert response["Content-Type"] == "image/webp"
    assert Image.open(BytesIO(content)).size == (800, 1200)
    assert b"Photographer" not in content


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"<svg xmlns='http://www.w3.org/2000/svg'/>", "not a whole JPEG"),
        (picture((300, 300))[:80], "not a whole JPEG"),
        (picture((8000, 8000), mode="1"), "million pixels"),
        (picture((9, 9)) + bytes(2**20), "1 MB at most"),
    ],
    ids=["drawing", "cut short", "huge picture", "huge file"],
)
def test_what_is_not_a_modest_picture_is_refused(editor, monkeypatch, content, cause):
    monkeypatch.setattr(covers, "MAX_MEGABYTES", 1)
    assert cause in upload(submit, editor, make_book(), content).text
    assert not Book.objects.get().cover


def test_a_cover_outlives_edits_and_merges_but_not_its_replacement(
    editor, client, django_capture_on_commit_callbacks
):
    book, survivor = make_book(), make_book()
    upload(saved, editor, book, picture((20, 30)))
    address = Book.objects.get(pk=book.pk).cover.url
    with django_capture_on_commit_callbacks(execute=True):
        saved(editor, f"/admin/catalog/book/{book.pk}/change/", title="Renamed")
        merge_books(loser=book, survivor=survivor)
    assert Book.objects.get().cover.url == address
    assert client.get(address).getvalue().startswith(b"RIFF")

    with django_capture_on_commit_callbacks(execute=True):
        upload(saved, editor, survivor, picture((30, 40)))
    assert client.get(address).status_code == 404


@pytest.mark.parametrize("path", ["covers/../../secret-key", "covers/", "../uploads/a.csv"])
def test_nothing_but_covers_is_served(db, client, path):
    assert client.get(f"/media/{path}").status_code == 404


def test_covers_and_import_files_share_a_limit_that_stops_no_other_edit(editor, admin_client):
    def send_file(client):
        file = SimpleUploadedFile("stock.csv", b"title\nEmma\n")
        return client.post("/admin/import/books/", {"file": file})

    book = make_book()
    upload(saved, editor, book, picture((9, 9)))
    assert [send_file(editor).status_code for _ in range(59)] == [302] * 59
    assert "a lot of files" in send_file(editor).text
    assert "a lot of files" in upload(submit, editor, book, picture((9, 9))).text
    assert Upload.objects.count() == 59
    saved(editor, f"/admin/catalog/book/{book.pk}/change/", title="Still editable")
    assert send_file(admin_client).status_code == 302
