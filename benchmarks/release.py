"""The first release, with a shop of its own, to time today's code beside it in one run."""

import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
from psycopg import sql

from tests.promises.release import install

# The areas whose requests are made turn about with the release's own of the same name.
PAIRED_AREAS = ("pages", "search", "api", "admin")


class Release:
    def __init__(self, folder: Path, *, shop: Path, database_url: str) -> None:
        folder.mkdir()
        self.source, self.grundy = install(folder)
        self.is_stocked = shop.exists()
        self.variables = os.environ | {
            "PYTHONPATH": str(self.source),
            "GRUNDY_DATA_DIR": str(shop),
            "DATABASE_URL": database_url and self._database_beside(database_url),
        }
        # As today's code has done before anything is timed.
        python = self.grundy.with_name("python")
        subprocess.run([python, "-m", "compileall", "-qq", "-j0", folder])
        self.time_command("migrate")
        self._process: subprocess.Popen[str] | None = None
        self._next_request = ""

    def time_command(self, *arguments: str | Path) -> float:
        started = time.perf_counter()
        command = [self.grundy, *arguments]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=self.variables)
        return time.perf_counter() - started

    @contextmanager
    def running(self, area: str, *, calls: int, seed: int) -> Iterator[None]:
        """Its own benchmarks of an area, which wait at each request until `answer` is called."""
        if area not in PAIRED_AREAS:
            yield
            return
        script = Path(__file__).with_name("release_requests.py")
        with subprocess.Popen(
            [self.grundy.with_name("python"), "-P", script, area, str(calls), str(seed)],
            env=self.variables,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as self._process:
            self._next_request = self._read()
            yield
            if self._next_request:
                self._process.kill()
                raise RuntimeError(f"Nothing was timed beside “{self._next_request}”.")
        if self._process.returncode:
            raise RuntimeError(f"The release's `{area}` benchmarks failed.")

    def is_at(self, name: str) -> bool:
        """False for a request that the release does not have."""
        return name == self._next_request

    def answer(self) -> float:
        """The seconds that it took over its next request."""
        print(file=self._process.stdin, flush=True)
        seconds, self._next_request = float(self._read()), self._read()
        return seconds

    def _read(self) -> str:
        return self._process.stdout.readline().strip()

    def _database_beside(self, url: str) -> str:
        parts = urlsplit(url)
        name = f"{parts.path[1:]}_release"
        if not self.is_stocked:
            with psycopg.connect(url, autocommit=True) as server:
                server.execute(sql.SQL("CREATE DATABASE {}").format(sql.Identifier(name)))
        return parts._replace(path=f"/{name}").geturl()
