"""A shop in processes of its own, driven as an operator and a client would drive it."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from functools import cache
from pathlib import Path

import psutil
import psycopg
import requests
from django.conf import settings

from benchmarks.generated import SIZES, write_shop
from tests.servers import free_port, wait_until

CHECKOUT = Path(__file__).parent.parent


class RealShop:
    def __init__(
        self, folder, *, command=(sys.executable, str(CHECKOUT / "manage.py")), **variables
    ):
        self.folder, self.command, self.port = folder, command, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.processes = []
        self.headers = {}
        folder.mkdir(parents=True, exist_ok=True)
        self.environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith("DJANGO_")},
            "GRUNDY_DATA_DIR": str(folder / "data"),
            "GRUNDY_TICK_SECONDS": "0.5",
            "GRUNDY_JOB_LEASE_SECONDS": "4",
            "GRUNDY_WEB_PROCESSES": "1",
            "DATABASE_URL": "",
            "REDIS_URL": "",
            **variables,
        }

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for process in self.processes:
            self.kill(process)
        print(self.log())

    def run(self, *arguments, check=True, under=(), **variables):
        done = subprocess.run(
            [*under, *self.command, *map(str, arguments)],
            env=self.environment | variables,
            cwd=self.folder,
            capture_output=True,
            text=True,
        )
        assert not (check and done.returncode), done.stdout + done.stderr
        return done

    def stock(self):
        """200 books, numbered from 1, with ratings, a model and a key that may write."""
        template, backup = _stocked_template()
        if self.environment["DATABASE_URL"]:
            self.run("restore", backup)
        else:
            shutil.copytree(template.folder / "data", self.folder / "data")
        self.headers = template.headers

    def stock_by_importing(self):
        books, ratings = write_shop(self.folder, SIZES["tiny"], seed=1)
        self.run("import_books", books)
        self.run("import_ratings", ratings)
        self.run("rebuild")
        key = self.run("create_api_key", "tests", "--scope=feedback").stdout.split()[-1]
        self.headers = {"Authorization": f"Bearer {key}"}

    def launch(self, *arguments):
        with (self.folder / "log").open("a") as log:
            process = subprocess.Popen(
                [*self.command, *map(str, arguments)],
                env=self.environment,
                cwd=self.folder,
                stdout=log,
                stderr=log,
            )
        self.processes.append(process)
        return process

    def serve(self, *roles, command=("serve",)):
        announced = self.log().count("Ctrl-C")
        process = self.launch(*command, "--port", self.port, *(f"--only={role}" for role in roles))

        def is_up():
            assert process.poll() is None, self.log()
            return self.log().count("Ctrl-C") > announced

        wait_until(is_up, "the shop to start")
        return process

    def kill(self, process):
        """SIGKILL for it and for all that it started."""
        with suppress(psutil.NoSuchProcess):
            for member in [process, *psutil.Process(process.pid).children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    member.send_signal(signal.SIGKILL)
        process.wait()

    def log(self):
        file = self.folder / "log"
        return file.read_text() if file.exists() else ""

    def get(self, path, **options):
        return requests.get(self.url + path, timeout=30, **options)

    def api(self, method, path, body=None):
        url = f"{self.url}/api/v1/{path}"
        return requests.request(method, url, json=body, headers=self.headers, timeout=40)

    def rate(self, reader, book, stars=5):
        return self.api("PUT", f"readers/{reader}/ratings/{book}/", {"stars": stars})

    def model_version(self):
        return self.api("GET", "readers/1/recommendations/").json()["model_version"]

    def query(self, sql):
        url = self.environment["DATABASE_URL"]
        file = self.folder / "data" / "shop.sqlite3"
        with closing(
            psycopg.connect(url) if url else sqlite3.connect(file, timeout=30)
        ) as database:
            return database.execute(sql).fetchall()

    def count(self, rows):
        return self.query(f"SELECT COUNT(*) FROM {rows}")[0][0]

    def totals_are_right(self):
        return not self.count(
            "catalog_book b WHERE (rating_count, star_sum) <> (SELECT COUNT(*), "
            "COALESCE(SUM(stars), 0) FROM readers_rating WHERE book_id = b.id)"
        )


@cache
def _stocked_template():
    template = RealShop(settings.DATA_DIR / "template")
    template.stock_by_importing()
    template.run("backup", "shop.zip")
    return template, template.folder / "shop.zip"


def submit(session, url, form):
    """Opens a page and posts its form."""
    page = session.get(url, timeout=30)
    form = form | {"csrfmiddlewaretoken": session.cookies["csrftoken"]}
    return session.post(page.url, form, timeout=30, allow_redirects=False)


def sign_in(session, url, username, password):
    return submit(session, f"{url}/accounts/login/", {"login": username, "password": password})
