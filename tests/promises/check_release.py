"""The two promises: what the release stored opens whole, and what its manual says still works.

It needs a package index and this repository's history, so only CI runs it, by name.
"""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
import textwrap
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace
from zipfile import ZipFile

import pytest
import requests

from tests.promises import release
from tests.promises.calls import make_every_call
from tests.real_shop import RealShop, sign_in
from tests.servers import Postgres

# Every other table and column of the release must hold today what it held then. A migration that
# rewrites one on purpose names it here, and `what_is_stored` shows that nothing was lost by it.
REWRITTEN = {
    *("django_session", "core_job", "core_revision", "core_heartbeat"),
    "account_emailaddress.primary",
    # Rows are added for new models.
    *("auth_permission", "django_content_type"),
    "catalog_book.updated_at",  # The first rebuild infers audiences.
    # Worked out from other columns.
    "catalog_book.search_text",
    *("readers_keptrow.key", "readers_keptrow.clues"),
    *("catalog_book.trusted_ratings", "catalog_book.trusted_stars", "readers_sale.fingerprint"),
}
ROUTES = ["folder on SQLite", "folder on PostgreSQL", "backup to SQLite", "backup to PostgreSQL"]
EXPORTED_COLUMNS = {
    "catalogue.csv": "book_id isbn sku title authors genres series volume year price quantity",
    "ada.csv": "book_id rating rated_at status status_at title authors year isbn goodreads_id",
    "picks.csv": "user_id rank book_id title authors score predicted_stars reason",
    "similar.csv": "book_id rank similar_book_id title authors score predicted_stars reason",
}


@pytest.fixture(scope="module")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    source, grundy = release.install(folder)
    with release.released_shop(folder / "shop", grundy) as shop:
        secrets = release.stock(shop)
        stored = what_is_stored(shop, secrets)
        shop.run("backup", folder / "shop.zip")
        shutil.copytree(shop.folder / "data", folder / "data")
        return SimpleNamespace(
            source=source,
            grundy=grundy,
            files=shop.folder,
            data=folder / "data",
            backup=folder / "shop.zip",
            secrets=secrets,
            stored=stored,
            schema=shop.get("/api/v1/schema/?format=json").json(),
            answers=make_every_call(shop, secrets),
        )


@pytest.fixture(scope="module")
def upgraded(released, postgres, tmp_path_factory):
    """Gives today's shop by each route, serving, with a backup that it took before any request."""

    def upgrade(route, shop):
        if route == "folder on SQLite":
            shutil.copytree(released.data, shop.folder / "data")
        elif route == "folder on PostgreSQL":
            database = shop.environment["DATABASE_URL"]
            old = release.released_shop(shop.folder, released.grundy, DATABASE_URL=database)
            old.run("restore", released.backup)
        else:
            shop.run("restore", released.backup)
        shop.run("backup", "today.zip")
        shop.serve("web")
        return shop

    with ExitStack() as shops, ThreadPoolExecutor(2) as threads:
        started = {}
        for route in ROUTES:
            database = postgres.new_database() if "PostgreSQL" in route else ""
            variables = {"DATABASE_URL": database, "GRUNDY_SECRET_KEY": release.SECRET_KEY}
            shop = shops.enter_context(RealShop(tmp_path_factory.mktemp("today"), **variables))
            started[route] = threads.submit(upgrade, route, shop)
        yield lambda route: started[route].result()


def what_is_stored(shop, secrets):
    """As the release's key, token and addresses show it."""

    def get(path, secret=secrets.key):
        answer = shop.get(f"/api/v1/{path}", headers={"Authorization": f"Bearer {secret}"})
        assert answer.ok, answer.text
        return answer.json()

    def pick(rows, *fields):
        return [{field: row[field] for field in fields} for row in rows]

    def opinions(reader, secret):
        return [
            (row["book"]["id"], row.get("stars"), row.get("rated_at"), row.get("status"))
            for name in ("ratings", "statuses")
            for row in get(f"{reader}/{name}/", secret)["results"]
        ]

    books = [get(f"books/{book}/") for book in ("emma", "emma-again", "mort", "we")]
    return {
        "books": pick(books, "id", "title", "byline", "year", "description", "rating_count"),
        "editions": [pick(book["editions"], "isbn", "sku", "price") for book in books],
        "on show": [book["id"] for book in get("books/?limit=100")["results"]],
        "found": [book["id"] for book in get("books/?q=pratchett")["results"]],
        "staff shelf": [row["book"]["id"] for row in get("shelves/favourites/")["results"]],
        "a customer": opinions("readers/1", secrets.key),
        "a member": opinions("me", secrets.token),
    }


def tables_of(backup):
    with ZipFile(backup) as archive:
        return {
            name: [
                dict(zip(table["columns"], row, strict=True))
                for line in archive.read(f"tables/{name}.jsonl").splitlines()
                for row in json.loads(line)
            ]
            for name, table in json.loads(archive.read("manifest.json"))["tables"].items()
        }


def test_the_release_stored_one_of_everything(released):
    tables = tables_of(released.backup)
    assert [book["id"] for book in released.stored["books"]] == ["emma", "emma", "mort", "we"]
    assert len(released.stored["editions"][0]) == 3
    assert released.stored["staff shelf"] == ["we", "emma"]
    assert len(released.stored["a member"]) >= 2
    assert [user["email"] for user in tables["auth_user"]].count(release.SHARED_ADDRESS) == 2
    expected = {"readers_rating": 301, "readers_sale": 5, "readers_keptrow": 2, "django_session": 3}
    assert {name: len(tables[name]) for name in expected} == expected


@pytest.mark.parametrize("route", ROUTES)
def test_every_row_and_file_is_still_there(released, upgraded, route):
    shop = upgraded(route)
    today = tables_of(shop.folder / "today.zip")
    for name, rows in tables_of(released.backup).items():
        if rows and name not in REWRITTEN:
            columns = [column for column in rows[0] if f"{name}.{column}" not in REWRITTEN]
            before, after = (
                Counter(json.dumps({c: row[c] for c in columns}, sort_keys=True) for row in table)
                for table in (rows, today[name])
            )
            assert after == before, name
    assert (shop.folder / "data/media/covers/we.webp").read_bytes() == b"a cover"


@pytest.mark.parametrize("route", ROUTES)
def test_it_reads_as_it_did(released, upgraded, route):
    shop = upgraded(route)
    assert what_is_stored(shop, released.secrets) == released.stored
    assert shop.get("/").ok
    assert "Traceback" not in shop.log()


@pytest.mark.parametrize("route", ROUTES)
def test_every_account_signs_in_to_its_own_library(upgraded, route):
    shop, passwords = upgraded(route), release.PASSWORDS
    logins = {"owner": "owner@example.org", "ada": release.SHARED_ADDRESS, "bea": "bea"}
    for name, login in logins.items():
        with requests.Session() as browser:
            assert sign_in(browser, shop.url, login, passwords[name]).status_code == 302
            library = browser.get(f"{shop.url}/account/my-books.csv", timeout=30).text
            assert library.lstrip("\ufeff").startswith("book_id,")
            assert ("Solaris" in library) == (name == "ada")


@pytest.mark.parametrize(("route", "lasts"), [(ROUTES[0], True), (ROUTES[2], False)])
def test_a_session_outlasts_an_upgrade_but_not_a_restore(released, upgraded, route, lasts):
    assert upgraded(route).get("/api/v1/me/", cookies=released.secrets.cookies).ok == lasts


@pytest.mark.parametrize("route", ROUTES[:2])
def test_a_till_file_that_the_release_imported_adds_nothing_again(released, upgraded, route):
    shop = upgraded(route)
    shop.run("import_ratings", released.files / "sales.csv")
    assert shop.count("readers_sale") == 5


def test_the_upgrade_steps_put_right_the_sales_that_the_release_doubled_or_lost(released, tmp_path):
    files = {
        "by-isbn.csv": "isbn,customer,date\n9780141439587,u,2024-03-05",
        "by-sku.csv": "sku,customer,date\nEM-PB,u,2024-03-05\nMO-PB,v,2024-03-06",
        "week-1.csv": "sku,customer\nWE-PB,w",
        "week-2.csv": "sku,customer\nWE-PB,w\nT-1,w",
    }
    sold = "SELECT public_id, copies_sold FROM catalog_book WHERE copies_sold > 0"
    with RealShop(tmp_path) as shop:
        old = release.released_shop(shop.folder, released.grundy)
        old.run("import_books", released.files / "books.csv")
        for name, text in files.items():
            (shop.folder / name).write_text(text)
            old.run("import_ratings", name)
        assert dict(shop.query(sold)) == {"emma": 2, "mort": 1, "we": 1, "tale-1": 1}
        shop.run("import_ratings", "by-sku.csv", "--undo")
        shop.run("import_ratings", "by-sku.csv")
        for name in ("week-1.csv", "week-2.csv"):
            shop.run("import_ratings", name, "--undated=new")
        assert dict(shop.query(sold)) == {"emma": 1, "mort": 1, "we": 2, "tale-1": 1}


def gaps(old, new, path):
    """What a program that reads the old answer would miss in the new one."""
    if old is None or new is None:
        return
    if isinstance(old, dict) and isinstance(new, dict):
        yield from (f"{path}.{name} is gone" for name in old.keys() - new.keys())
        for name in old.keys() & new.keys():
            yield from gaps(old[name], new[name], f"{path}.{name}")
    elif isinstance(old, list) and isinstance(new, list):
        if old:
            yield from gaps(old[0], new[0], f"{path}[0]") if new else [f"{path} is empty"]
    elif type(old) is not type(new) and {type(old), type(new)} != {int, float}:
        yield f"{path} was {old!r} and is {new!r}"


def operations(schema):
    return {
        f"{method.upper()} {path.removeprefix('/api/v1')}": {
            parameter["name"] for parameter in operation.get("parameters", [])
        }
        for path, methods in schema["paths"].items()
        for method, operation in methods.items()
    }


def test_every_call_of_the_release_is_answered_in_the_same_form(released, upgraded):
    promised = operations(released.schema)
    assert {call.partition("?")[0] for call in released.answers} == set(promised)
    refused = [call for call, (status, _) in released.answers.items() if status >= 400]
    assert refused == ["GET /books/?genre=fantsy"]

    shop = upgraded(ROUTES[0])
    shop.run("rebuild")  # A model is not stored data, and its format may have changed.
    shop.kill(shop.processes[-1])
    shop.serve("web")
    offered = operations(shop.get("/api/v1/schema/?format=json").json())
    assert [call for call in promised if not promised[call] <= offered[call]] == []
    answers = make_every_call(shop, released.secrets)
    for call, (status, body) in released.answers.items():
        assert (answers[call][0], list(gaps(body, answers[call][1], ""))) == (status, []), call


def commands_in(page, heading):
    """The lines of a page's first shell block after a heading."""
    return re.search(rf"(?s)# {heading}\n.*?```sh\n(.*?)```", page.read_text())[1].splitlines()


def in_shell(shop, script):
    environment = shop.environment | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    }
    done = subprocess.run(
        ["bash", "-eo", "pipefail", "-c", script],
        env=environment,
        cwd=shop.folder,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, f"{script}\n{done.stdout}{done.stderr}"
    return done.stdout


def test_the_api_guide_of_the_release_leads_to_a_personal_shelf(released, tmp_path):
    guide = (released.source / "docs/api.md").read_text()
    blocks = map(textwrap.dedent, re.findall(r"(?s)```sh\n(.*?)```", guide))
    with RealShop(tmp_path) as shop:
        shop.serve("web")
        script = "echo\n".join(blocks).replace("http://127.0.0.1:8000", shop.url)
        lines = in_shell(shop, script).splitlines()
    books, sales, rating, shelf, home = (json.loads(line) for line in lines if line[:1] == "{")
    assert (books["added"], sales["added"], rating["stars"]) == (3, 3, 5)
    assert shelf["results"][0]["book"]["id"] == "earthsea"
    assert home["shelves"][0]["results"]


def test_the_commands_in_the_manual_of_the_release_run(released, tmp_path):
    docs = released.source / "docs"
    _, createsuperuser, *stocking, _ = commands_in(released.source / "README.md", "Your own shop")
    *_, export_books = commands_in(docs / "importing.md", "Importing")
    script = [
        f"{createsuperuser} --noinput --username ada --email ada@example.org",
        *stocking,
        "grundy import_ratings ratings.csv --date-order dmy --decimal . --refused refused.csv",
        "grundy import_books catalogue.csv --whole-stock --dry-run --column description=",
        export_books,
        *commands_in(docs / "libraries.md", "Readers' libraries and accounts"),
        "grundy rebuild --routine",
        "grundy export_recommendations picks.csv --strategy item --limit 3",
        "grundy export_similar similar.csv --limit 3",
        "grundy evaluate --at 2024-09-15 --strategy hybrid --json",
    ]
    files = {"books": "catalogue", "ada": "goodreads_library_export"}
    for name in ("books", "ratings", "sales", "ada"):
        shutil.copy(released.files / f"{name}.csv", tmp_path / f"{files.get(name, name)}.csv")
    with RealShop(tmp_path) as shop:
        in_shell(shop, "\n".join(script))
        assert (shop.count("readers_rating"), shop.count("readers_sale")) == (301, 5)
    for name, columns in EXPORTED_COLUMNS.items():
        with (tmp_path / name).open(encoding="utf-8-sig") as file:
            header, *rows = csv.reader(file)
        assert rows, name
        assert set(columns.split()) <= set(header), name
