"""All of `serve`: how much memory it holds, and how many shelves a second it answers over HTTP."""

import os
import re
import shutil
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote
from urllib.request import Request, urlopen

from django.conf import settings

from benchmarks.harness import Bench, served
from benchmarks.memory import shared_megabytes
from bookstore.catalog.models import Book
from bookstore.core.models import Job
from recommendations.building import request_rebuild

# Megabytes, for a shop of goodbooks' size.
EMPTY, AT_REST, AT_PEAK = 300, 550, 950
PATHS = 5000
CONNECTIONS = 8
WRK_SCRIPT = """
local paths, next = {}, 0
function init(arguments) for path in io.lines(arguments[1]) do paths[#paths + 1] = path end end
function request() next = next % #paths + 1; return wrk.format(nil, paths[next]) end
"""


def run(bench: Bench) -> None:
    empty = {"GRUNDY_DATA_DIR": str(bench.folder / "empty"), "DATABASE_URL": ""}
    with served(variables=empty) as (server, address):
        _visit(bench, address, ["/", "/browse/", "/api/v1/books/"] * 10)
        time.sleep(bench.calls / 20)
        _report(bench, "`serve`, for an empty shop", shared_megabytes(server), EMPTY)

    with served() as (server, address):
        _wait_until_idle()
        if shutil.which("wrk"):
            _rates(bench, address)
        books = bench.books(bench.calls)
        _visit(bench, address, [quote(book.get_absolute_url()) for book in books])
        _visit(bench, address, [f"/api/v1/discover/?q={quote(book.title)}" for book in books])
        samples: list[float] = []
        request_rebuild()
        _wait_for_jobs(lambda: samples.append(shared_megabytes(server)))
        _report(bench, "`serve`, while it rebuilds and fits the ranker", max(samples), AT_PEAK)
        _visit(bench, address, [*_personal(bench)[: bench.calls], "/", "/discover/?q=sea"] * 2)
        _wait_until_idle()
        _report(bench, "`serve`, at rest after all that", shared_megabytes(server), AT_REST)


def _report(bench: Bench, name: str, megabytes: float, most: int) -> None:
    bench.report(name, f"{megabytes:.0f} MB", f"{most} MB", megabytes / most, 1)


def _rates(bench: Bench, address: str) -> None:
    ids, counts = zip(*Book.objects.visible().values_list("public_id", "rating_count"), strict=True)
    drawn = bench.random.choices(ids, [count + 1 for count in counts], k=20 * PATHS)
    similar = [f"/api/v1/books/{quote(name, safe='')}/similar/" for name in drawn]
    genres = _rate(bench, address, ["/api/v1/genres/"])
    for name, paths, share in [("similar", similar, 0.8), ("personal", _personal(bench), 0.2)]:
        rate = _rate(bench, address, paths)
        figures, beside = f"{rate:.0f} a second", f"`/genres/` {genres:.0f}"
        bench.report(f"{name} shelves over HTTP", figures, beside, genres / rate, 1 / share)


def _personal(bench: Bench) -> list[str]:
    names = (quote(reader.external_id, safe="") for reader in bench.readers(PATHS))
    return [f"/api/v1/readers/{name}/recommendations/" for name in names]


def _rate(bench: Bench, address: str, paths: list[str]) -> float:
    """Requests a second, after as long again to warm up."""
    script, listed = bench.folder / "paths.lua", bench.folder / "paths.txt"
    script.write_text(WRK_SCRIPT)
    for half in (paths[::2], paths[1::2] or paths):
        output = _wrk(bench, address, script, listed, half)
    if "Non-2xx" in output or "Socket errors" in output:
        raise RuntimeError(f"{paths[0]} gave errors:\n{output}")
    return float(re.search(r"Requests/sec: +(\S+)", output)[1])


def _wrk(bench: Bench, address: str, script: Path, listed: Path, paths: list[str]) -> str:
    listed.write_text("\n".join(paths))
    key = f"Authorization: {bench.back_end.headers['Authorization']}"
    options = ["-t1", f"-c{CONNECTIONS}", f"-d{max(1, bench.calls // 20)}s", "--timeout=30s"]
    command = ["wrk", *options, "-H", key, "-s", os.fspath(script), address, "--", listed]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def _visit(bench: Bench, address: str, paths: list[str]) -> None:
    for path in paths:
        headers = bench.back_end.headers if "/readers/" in path else {}
        with urlopen(Request(address + path, headers=headers), timeout=60) as response:
            response.read()


def _wait_until_idle() -> None:
    """Also for the jobs that beat is about to start."""
    time.sleep(settings.TICK_SECONDS + 1)
    _wait_for_jobs(lambda: None)
    time.sleep(1)  # For the last job's process to end.


def _wait_for_jobs(meanwhile: Callable[[], object]) -> None:
    while Job.objects.filter(state__in=Job.UNFINISHED).exists():
        meanwhile()
        time.sleep(0.1)
