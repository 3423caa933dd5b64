"""The shop among the things that a server puts around it."""

import os
import re
import resource
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from ipaddress import ip_network
from pathlib import Path

import psutil
import requests
import trustme
import yaml

from bookstore.core.serving.ports import is_listening
from tests.processes.test_outages import PASSWORD, health, make_administrator
from tests.real_shop import CHECKOUT, sign_in
from tests.servers import free_port, program, wait_until

COMPOSE = yaml.safe_load((CHECKOUT / "compose.yaml").read_text())
CADDYFILES = [
    re.search(
        r"^books.example \{$.*?^\}", (CHECKOUT / "docs/deployment.md").read_text(), re.M | re.S
    )[0],
    COMPOSE["configs"]["caddyfile"]["content"].replace("${SHOP_DOMAIN}", "books.example"),
]
CONNECT_IN_A_THREAD = """
import sqlite3, threading, bookstore.wsgi
from django.db import connection
opened = []
for _ in range(2):
    thread = threading.Thread(target=lambda: opened.append(connection.cursor().db.connection))
    thread.start()
    thread.join()
try:
    opened[0].execute("SELECT 1")
except sqlite3.ProgrammingError:
    print("closed")
"""
WHICH_CLIENTS_CONNECT = """
from django.core.cache import caches
from bookstore.celery import app
from bookstore.core.redis import ask_redis
for client in (
    lambda: app.connection_for_write().default_channel.client.ping(),
    lambda: caches["redis"].set("a", 1),
    lambda: ask_redis(lambda redis: redis.ping(), otherwise=lambda: 1 / 0),
):
    try:
        client()
        print("connected")
    except Exception:
        print("refused")
"""


@contextmanager
def running(command, port, **options):
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, **options) as server:
        try:
            wait_until(lambda: is_listening("127.0.0.1", port), command[0])
            yield
        finally:
            server.kill()


def web_process(serve):
    """Granian's worker: the last in the line of forks that share NumPy."""
    [worker] = [
        process
        for process in psutil.Process(serve.pid).children(recursive=True)
        if not process.children() and any("numpy" in file.path for file in process.memory_maps())
    ]
    return worker


def test_no_header_lets_a_client_choose_its_address_through_caddy(embedded, tmp_path):
    embedded.stock()
    embedded.environment["GRUNDY_TRUSTED_PROXIES"] = "127.0.0.1"
    embedded.serve("web")
    ports = [free_port() for _ in CADDYFILES]
    sites = [
        re.sub(r"\S+:8000", f"127.0.0.1:{embedded.port}", site).replace(
            "books.example", f"http://127.0.0.1:{port}"
        )
        for site, port in zip(CADDYFILES, ports, strict=True)
    ]
    file = tmp_path / "Caddyfile"
    file.write_text("\n".join(["{\nadmin off\ndefault_bind 127.0.0.1\n}", *sites]))
    home = dict.fromkeys(["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(tmp_path))
    with running([program("caddy"), "run", "--config", file], ports[0], env=os.environ | home):
        wait_until(lambda: is_listening("127.0.0.1", ports[1]), "the second site")
        for port in ports:
            for name in ("X-Forwarded", "X_Forwarded", "X-Forwarded_", "x_forwarded_"):
                prefix = name if name.endswith("_") else f"{name}-"
                claims = {f"{prefix}For": "203.0.113.5", f"{prefix}Proto": "https"}
                page = requests.get(f"http://127.0.0.1:{port}/api/v1/books/", headers=claims)
                assert page.json()["next"].startswith("http://")
    with closing(sqlite3.connect(next(tmp_path.rglob("*calls*.sqlite3")))) as counts:
        assert counts.execute("SELECT DISTINCT name FROM calls").fetchall() == [
            ("address:127.0.0.1",)
        ]


def test_compose_gives_ipv6_visitors_their_own_addresses():
    network = COMPOSE["networks"]["default"]
    subnets = {entry["subnet"] for entry in network["ipam"]["config"]}
    assert network["enable_ipv6"]
    assert {ip_network(subnet).version for subnet in subnets} == {4, 6}
    assert set(COMPOSE["x-grundy"]["environment"]["GRUNDY_TRUSTED_PROXIES"].split(",")) == subnets


def test_every_redis_client_checks_the_certificate_and_its_name(embedded, tmp_path):
    authority, port = trustme.CA(), free_port()
    trusted, pem = tmp_path / "authority.pem", tmp_path / "server.pem"
    authority.cert_pem.write_to_path(trusted)
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    tls = ["--tls-port", port, "--tls-cert-file", pem, "--tls-key-file", pem]
    options = ["--bind", "127.0.0.1", "--port", 0, "--save", "", "--tls-auth-clients", "no"]

    def clients(url, **variables):
        command = ("shell", "-v0", "-c", WHICH_CLIENTS_CONNECT)
        return embedded.run(*command, REDIS_URL=url, **variables).stdout.split()

    with running([program("redis-server"), *options, *tls], port):
        assert clients(f"rediss://127.0.0.1:{port}/0") == ["refused"] * 3
        assert clients(f"rediss://localhost:{port}", SSL_CERT_FILE=str(trusted)) == ["refused"] * 3
        assert clients(f"rediss://127.0.0.1:{port}/0?ssl_ca_certs={trusted}") == ["connected"] * 3


def test_connections_do_not_pile_up_as_idle_threads_end(production):
    production.environment["GRANIAN_BLOCKING_THREADS_IDLE_TIMEOUT"] = "5"
    worker = web_process(production.serve("web"))
    sessions = "SELECT pid FROM pg_stat_activity WHERE datname = current_database()"
    sessions += " AND application_name = 'grundy'"

    def rush():
        with ThreadPoolExecutor(16) as visitors:
            assert all(visitors.map(production.get, ["/"] * 64))
        return set(production.query(sessions))

    first, threads = rush(), worker.num_threads()
    wait_until(lambda: worker.num_threads() < threads, "idle threads to end")
    # Four threads and two more in the background, the watchdog, and `serve` itself.
    assert len(first | rush()) <= 8


def test_a_web_process_on_sqlite_outlives_its_idle_threads(embedded):
    embedded.environment["GRANIAN_BLOCKING_THREADS_IDLE_TIMEOUT"] = "5"
    worker = web_process(embedded.serve("web"))
    with ThreadPoolExecutor(16) as visitors:
        assert all(visitors.map(embedded.get, ["/"] * 64))
    threads = worker.num_threads()
    wait_until(lambda: worker.num_threads() < threads, "idle threads to end")
    assert embedded.get("/").ok
    assert worker.is_running()


def test_an_ended_threads_sqlite_connection_closes_when_another_opens(embedded):
    assert embedded.run("shell", "-v0", "-c", CONNECT_IN_A_THREAD).stdout == "closed\n"


def test_a_full_disk_shows_in_health_and_gives_503_until_there_is_room(embedded):
    embedded.stock()
    make_administrator(embedded)
    worker = web_process(embedded.serve("web"))
    assert health(embedded)["disk"] == "ok"
    limits = worker.rlimit(resource.RLIMIT_FSIZE)
    worker.rlimit(resource.RLIMIT_FSIZE, (0, limits[1]))  # No file of its can take a byte more.
    assert health(embedded)["disk"] == "full"
    assert embedded.get("/").ok
    assert embedded.rate("newcomer", 1).json()["status"] == 503
    with requests.Session() as session:
        refusal = sign_in(session, embedded.url, "owner", PASSWORD)
        assert (refusal.status_code, "disk is full" in refusal.text) == (503, True)
        worker.rlimit(resource.RLIMIT_FSIZE, limits)
        assert sign_in(session, embedded.url, "owner", PASSWORD).status_code == 302


def test_a_bulk_call_of_millions_of_empty_rows_is_refused_unparsed(embedded):
    embedded.stock()
    worker = web_process(embedded.serve("web"))

    def peak_megabytes():
        return (
            int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{worker.pid}/status").read_text())[1])
            >> 10
        )

    before = peak_megabytes()
    wide_row = b"{" + b",".join(b'"n%d":1' % number for number in range(700_000)) + b"},"
    for rows in (*(row * 3_900_000 for row in (b"{},", b"[],", b"0.1,")), wide_row):
        body = b'{"rows": [' + rows + b"{}]}"
        headers = embedded.headers | {"Content-Type": "application/json"}
        answer = requests.post(f"{embedded.url}/api/v1/bulk/ratings/", body, headers=headers)
        assert (answer.status_code, "fewer rows" in answer.text) == (413, True)
    assert peak_megabytes() - before < 100


def test_kernels_compile_with_no_home_and_an_install_that_cannot_be_written_in(embedded, tmp_path):
    install = tmp_path / "install"
    install.mkdir()
    (install / "kernel.py").write_text(
        "import numba\ndouble = numba.njit(cache=True)(lambda x: 2 * x)"
    )
    (install / "__pycache__").touch()  # Not even root can make a folder here.
    nowhere = str(install / "__pycache__" / "home")
    variables = {"PYTHONPATH": str(install), "HOME": nowhere, "XDG_CACHE_HOME": nowhere}
    script = "import kernel; print(kernel.double(21))"
    assert embedded.run("shell", "-v0", "-c", script, **variables).stdout == "42\n"
