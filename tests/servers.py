"""Throwaway PostgreSQL, Redis and S3 servers on free loopback ports.

`python -m tests.servers COMMAND...` runs a command with the tests pointed at such a PostgreSQL.
"""

import logging
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import psycopg
import pytest

from bookstore.core.serving.ports import is_listening


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, what, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.05)
    return result


def program(name, *folders):
    path = os.pathsep.join([os.environ["PATH"], *map(str, folders)])
    return shutil.which(name, path=path) or pytest.skip(f"{name} is not installed")


class Redis:
    def __init__(self):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()

    def start(self):
        command = [program("redis-server"), "--bind", "127.0.0.1", "--port", str(self.port)]
        self.process = subprocess.Popen([*command, "--save", ""], stdout=subprocess.DEVNULL)
        wait_until(lambda: is_listening("127.0.0.1", self.port), "Redis")

    def stop(self):
        self.process.kill()
        self.process.wait()


class Bucket:
    """An S3-compatible server. `variables` lead a shop to it."""

    name = "shop"

    def __enter__(self):
        import boto3
        from moto.server import ThreadedMotoServer

        logging.getLogger("werkzeug").setLevel(logging.WARNING)
        port = free_port()
        self._server = ThreadedMotoServer("127.0.0.1", port, verbose=False)
        self._server.start()
        self.url = f"http://127.0.0.1:{port}"
        self.variables = {
            "GRUNDY_S3_BUCKET": self.name,
            "GRUNDY_S3_ENDPOINT": self.url,
            "AWS_ACCESS_KEY_ID": "a",
            "AWS_SECRET_ACCESS_KEY": "b",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        session = boto3.Session("a", "b", region_name="us-east-1")
        self.files = session.resource("s3", endpoint_url=self.url).create_bucket(Bucket=self.name)
        return self

    def __exit__(self, *error):
        self.files.objects.delete()  # moto keeps them for as long as the process lives.
        self._server.stop()

    def keys(self, folder):
        found = self.files.objects.filter(Prefix=f"{folder}/")
        return [file.key.removeprefix(f"{folder}/") for file in found]


class Postgres:
    def __init__(self):
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        self._pg_ctl = program("pg_ctl", *debian)
        self._user = "nobody" if os.geteuid() == 0 else None  # It refuses to run as root.
        self.port = free_port()
        self.url = f"postgres://grundy@127.0.0.1:{self.port}"

    def __enter__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="grundy-postgres-"))
        if self._user:
            shutil.chown(self._folder, self._user)
        self._control("init", "-o", "-A trust -E UTF8 --no-locale --no-sync -U grundy")
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self._folder)

    def start(self):
        options = f"-h 127.0.0.1 -p {self.port} -k {self._folder} -c fsync=off"
        self._control("start", "-l", self._folder / "log", "-o", options)

    def stop(self):
        self._control("stop", "-m", "fast")

    @contextmanager
    def frozen(self, *, sessions_too=True):
        """With its sockets left open. Without its sessions, only connecting hangs."""
        server = psutil.Process(int((self._folder / "data/postmaster.pid").read_text().split()[0]))
        server.suspend()
        sessions = server.children() if sessions_too else []
        try:
            for process in sessions:
                with suppress(psutil.NoSuchProcess):
                    process.suspend()
            yield
        finally:
            for process in [*sessions, server]:
                with suppress(psutil.NoSuchProcess):
                    process.resume()

    def new_database(self):
        name = f"shop_{uuid.uuid4().hex}"
        with psycopg.connect(f"{self.url}/postgres", autocommit=True) as server:
            server.execute(f"CREATE DATABASE {name}")
        return f"{self.url}/{name}"

    def _control(self, *arguments):
        command = [self._pg_ctl, "--silent", "-D", self._folder / "data", *arguments]
        subprocess.run(command, check=True, user=self._user, cwd=self._folder)


if __name__ == "__main__":
    with Postgres() as postgres:
        os.environ["GRUNDY_TEST_DATABASE_URL"] = postgres.new_database()
        sys.exit(subprocess.call(sys.argv[1:]))
