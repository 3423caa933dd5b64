"""What each area's `run(bench)` is given: a stocked shop, callers, and ways to time them.

def run(bench):
    readers = bench.signed_in(20)
    bench.request("home page", lambda n: readers[n % 20].get("/"))
"""

import json
import os
import random
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
from django.contrib.auth.models import User
from django.core.wsgi import get_wsgi_application
from django.test import Client, RequestFactory
from threadpoolctl import threadpool_limits

from benchmarks.release import Release
from bookstore.api.credentials import create_key
from bookstore.catalog.models import Book
from bookstore.readers.models import Reader

WARM_UP_CALLS = 3
MOST_BESIDE_RELEASE = 1.25  # For any page or call that both have.
_CSRF_SECRET = "b" * 32


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def served(
    *options: str, variables: dict[str, str] | None = None
) -> Iterator[tuple[psutil.Process, str]]:
    """`grundy serve` and its address, once it listens."""
    port = free_port()
    command = [sys.executable, "-m", "bookstore", "serve", f"--port={port}", *options]
    environment = os.environ | (variables or {})
    with psutil.Popen(command, stdout=subprocess.PIPE, env=environment) as server:
        try:
            server.stdout.readline()
            yield server, f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


def _multiple(ratio: float, form: str) -> str:
    return f"{ratio:{form}}×" if ratio >= 1 else f"{1 / ratio:{form}}× less"


@dataclass
class Caller:
    """Makes WSGI requests ready, so that only answering them is timed."""

    headers: dict[str, str]
    reader: Reader | None = None

    def get(self, path: str, query: dict[str, Any] | None = None) -> dict[str, Any]:
        environ = self._factory().get(path, query).environ
        # Django decoded the path in place, and WSGI carries it as Latin-1.
        return environ | {"PATH_INFO": environ["PATH_INFO"].encode().decode("latin-1")}

    def post_form(self, path: str, form: dict[str, Any], **headers: str) -> dict[str, Any]:
        return self._factory().post(path, form, headers=headers).environ

    def send_json(self, method: str, path: str, body: object) -> dict[str, Any]:
        return self._factory().generic(method, path, json.dumps(body), "application/json").environ

    def _factory(self) -> RequestFactory:
        headers = dict(self.headers)
        cookies = headers.pop("Cookie", "")
        return RequestFactory(SERVER_NAME="localhost", HTTP_COOKIE=cookies, headers=headers)


class Bench:
    def __init__(self, *, folder: Path, calls: int, seed: int, release: Release | None) -> None:
        self.folder = folder  # Scratch space.
        self.calls = calls
        self.release = release
        self.random = random.Random(seed)
        self.visitor = Caller({})
        _, secret = create_key(name="benchmarks", feedback=True, catalogue=True)
        self.back_end = Caller({"Authorization": f"Bearer {secret}"})
        self._application = get_wsgi_application()

    def books(self, count: int) -> list[Book]:
        return self._sample(Book, count)

    def readers(self, count: int) -> list[Reader]:
        return self._sample(Reader, count)

    def signed_in(self, count: int, *, staff: bool = False) -> list[Caller]:
        """Readers with real histories, each given an account and a session."""
        callers = []
        for reader in self.readers(count):
            reader.user, _ = User.objects.update_or_create(
                username=f"reader-{reader.pk}", defaults={"is_staff": staff, "is_superuser": staff}
            )
            reader.save(update_fields=["user"])
            client = Client()
            client.force_login(reader.user)
            cookies = f"sessionid={client.cookies['sessionid'].value}; csrftoken={_CSRF_SECRET}"
            callers.append(Caller({"Cookie": cookies, "X-CSRFToken": _CSRF_SECRET}, reader))
        return callers

    def request(self, name: str, prepare: Callable[[int], dict[str, Any]]) -> float:
        """Times the requests that `prepare(n)` makes ready, turn about with the release's.

        `prepare` is not timed, so it may save a rating first. Returns the median seconds.
        """
        release = self.release if self.release and self.release.is_at(name) else None
        with threadpool_limits(1):  # As in the web processes of `serve`.
            pairs = [
                (self.answer(prepare(number)), release.answer() if release else 0)
                for number in range(WARM_UP_CALLS + self.calls)
            ][WARM_UP_CALLS:]
        seconds, released = zip(*pairs, strict=True)
        median, other = statistics.median(seconds), statistics.median(released)
        p99 = statistics.quantiles(seconds, n=100, method="inclusive")[-1]
        figures = f"{median * 1000:.1f} ms (p99 {p99 * 1000:.1f})"
        if release:
            beside = f"the release {other * 1000:.1f} ms"
            self.report(name, figures, beside, median / other, MOST_BESIDE_RELEASE)
        else:
            self.report(name, figures)
        return median

    def answer(self, environ: dict[str, Any]) -> float:
        """The seconds that one request took. An error is not a timing."""
        statuses: list[str] = []
        started = time.perf_counter()
        response = self._application(environ, lambda status, _: statuses.append(status))
        body = b"".join(response)
        response.close()
        seconds = time.perf_counter() - started
        if int(statuses[0][:3]) >= 400:
            raise RuntimeError(f"{environ['PATH_INFO']} gave {statuses[0]}: {body[:300]!r}")
        return seconds

    def command(self, name: str, *arguments: str | Path) -> float:
        """Reports the seconds that `grundy ARGUMENTS` takes, and returns them."""
        seconds = self.time_command(*arguments)
        self.report(name, f"{seconds:.1f} s")
        return seconds

    def command_beside_release(
        self, name: str, *arguments: str | Path, target: float | None = None
    ) -> None:
        """Each runs it on its own shop."""
        if not self.release:
            self.command(name, *arguments)
            return
        seconds, other = self.time_command(*arguments), self.release.time_command(*arguments)
        self.report(name, f"{seconds:.1f} s", f"the release {other:.1f} s", seconds / other, target)

    def time_command(self, *arguments: str | Path) -> float:
        started = time.perf_counter()
        command = [sys.executable, "-m", "bookstore", *map(str, arguments)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - started

    def report(
        self,
        name: str,
        figures: str,
        beside: str = "",
        ratio: float | None = None,
        target: float | None = None,
        short_in: str = "",
    ) -> None:
        """`ratio` is Grundy's cost over the other's, and `target` the most that it should be.

        `short_in` names any other part of the target that was missed, which no speed makes up for.
        """
        times = _multiple(ratio, ".2f") if ratio else ""
        verdict = ""
        if ratio and target:
            verdict = f"{_multiple(target, '.3g')}: {'met' if ratio <= target else 'MISSED'}"
        if short_in:
            verdict = f"{verdict.replace('met', 'fast enough')}; MISSED in {short_in}".lstrip("; ")
        print(f"| {name} | {figures} | {beside} | {times} | {verdict} |", flush=True)

    def _sample(self, model: Any, count: int) -> list[Any]:
        ids = self.random.choices(list(model.objects.values_list("pk", flat=True)), k=count)
        rows = model.objects.in_bulk(ids)
        return [rows[pk] for pk in ids]
