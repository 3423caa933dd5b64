import json
import stat
from zipfile import ZipFile

import requests

from tests.real_shop import sign_in

PASSWORD = "a password for tests"
# These record the restore's own work.
BOOKKEEPING = {"tables/core_job.jsonl", "tables/core_revision.jsonl", "manifest.json"}


def contents(backup):
    with ZipFile(backup) as archive:
        return {
            name: sorted(
                (row for line in archive.read(name).splitlines() for row in json.loads(line)),
                key=lambda row: json.dumps(row, sort_keys=True),
            )
            if name.startswith("tables/")
            else archive.read(name)
            for name in set(archive.namelist()) - BOOKKEEPING
        }


def test_a_shop_moves_from_sqlite_to_postgresql_whole(embedded, production, tmp_path):
    embedded.stock()
    stock = embedded.folder / "stock.csv"
    stock.write_text(
        "title,authors,isbn,price,received,keywords\n"
        "Мы,Евгений Замятин,9780140185850,8.99,2026-02-03,glass; états\n"
    )
    embedded.run("import_books", stock)
    options = ["--noinput", "--username=owner", "--email=owner@example.org"]
    embedded.run("createsuperuser", *options, DJANGO_SUPERUSER_PASSWORD=PASSWORD)
    cover = embedded.folder / "data" / "media" / "covers" / "we.webp"
    cover.parent.mkdir(parents=True)
    cover.write_bytes(b"a cover")
    embedded.serve("web")
    assert embedded.rate("newcomer", 1, 3.5).ok
    embedded.run("rebuild")  # As the restore will, and it weighs the new rating.

    before, after = tmp_path / "before.zip", tmp_path / "after.zip"
    embedded.run("backup", before)
    production.run("restore", before)
    production.run("backup", after)

    assert stat.S_IMODE(before.stat().st_mode) == 0o600
    assert contents(after) == contents(before)
    assert contents(after)["files/default/covers/we.webp"] == b"a cover"
    production.headers = embedded.headers
    production.serve("web")
    assert "Stop it" in production.run("restore", before, "--overwrite", check=False).stderr
    assert "Stop it" in embedded.run("restore", before, "--overwrite", check=False).stderr
    assert production.rate("another", 2).ok
    assert production.model_version()
    with requests.Session() as session:
        assert sign_in(session, production.url, "owner", PASSWORD).status_code == 302


def test_restore_replaces_a_shop_only_when_told_and_only_with_a_whole_file(embedded, tmp_path):
    books, backup, cut = tmp_path / "books.csv", tmp_path / "shop.zip", tmp_path / "cut.zip"
    books.write_text("title\nEmma\n")
    embedded.run("import_books", books)
    covers = embedded.folder / "data" / "media" / "covers"
    covers.mkdir(parents=True)
    (covers / "emma.webp").touch()
    embedded.run("backup", backup)
    (covers / "persuasion.webp").touch()
    books.write_text("title\nPersuasion\n")
    embedded.run("import_books", books)
    cut.write_bytes(backup.read_bytes()[:-200])

    assert "--overwrite" in embedded.run("restore", backup, check=False).stderr
    assert "not a whole" in embedded.run("restore", cut, "--overwrite", check=False).stderr
    assert embedded.count("catalog_book") == len(list(covers.iterdir())) == 2
    embedded.run("restore", backup, "--overwrite")
    assert embedded.query("SELECT title FROM catalog_book") == [("Emma",)]
    assert [cover.name for cover in covers.iterdir()] == ["emma.webp"]


def test_a_backup_holds_no_session_and_brings_back_no_unfinished_job(embedded, tmp_path):
    at_work = """
from django.contrib.auth.models import User
from django.test import Client
from bookstore.core.models import Job
client = Client()
client.force_login(User.objects.get())
for state in Job.UNFINISHED:
    Job.objects.create(handler="an.import", state=state)
print(client.session.session_key)
"""
    embedded.run("createsuperuser", "--noinput", "--username=owner", "--email=owner@example.org")
    session_key = embedded.run("shell", "--command", at_work).stdout.split()[-1]
    backup = tmp_path / "shop.zip"
    embedded.run("backup", backup)
    assert embedded.query("SELECT session_key FROM django_session") == [(session_key,)]
    assert session_key not in str(contents(backup))

    embedded.run("restore", backup, "--overwrite")
    assert embedded.count("django_session") == 0
    states = embedded.query("SELECT state FROM core_job WHERE handler = 'an.import'")
    assert states == [("failed",), ("failed",)]


def as_of_an_earlier_release(backup, path, *, emptied=None):
    with ZipFile(backup) as source, ZipFile(path, "w") as target:
        manifest = json.loads(source.read("manifest.json"))
        manifest["migrations"] = [m for m in manifest["migrations"] if m[0] != "sessions"]
        target.writestr("manifest.json", json.dumps(manifest))
        for name in set(source.namelist()) - {"manifest.json"}:
            target.writestr(name, b"" if name == emptied else source.read(name))
    return path


def test_a_backup_from_before_a_migration_is_brought_up_to_date_or_changes_nothing(shop, tmp_path):
    books, backup = tmp_path / "books.csv", tmp_path / "shop.zip"
    books.write_text("title\nEmma\n")
    shop.run("import_books", books)
    shop.run("backup", backup)

    broken = as_of_an_earlier_release(
        backup, tmp_path / "broken.zip", emptied="tables/catalog_book.jsonl"
    )
    assert "does not take" in shop.run("restore", broken, "--overwrite", check=False).stderr
    assert shop.query("SELECT title FROM catalog_book") == [("Emma",)]

    shop.run("restore", as_of_an_earlier_release(backup, tmp_path / "old.zip"), "--overwrite")
    assert shop.query("SELECT title FROM catalog_book") == [("Emma",)]
    assert shop.count("django_session") == 0
