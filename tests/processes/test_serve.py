import re
import signal
import stat

import psutil
import pytest
import requests

from tests.real_shop import CHECKOUT, sign_in
from tests.servers import free_port, wait_until


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_empty_shop_says_what_to_do_and_leaves_no_process_behind(embedded, ending):
    embedded.environment["GRUNDY_PUBLIC_URI"] = "https://books.example"
    server = embedded.serve()
    assert "GRUNDY_PUBLIC_URI is not one of" in embedded.log()
    assert "grundy createsuperuser" in embedded.log()
    assert "createsuperuser" in embedded.get("/").text
    assert "--port" in embedded.run("serve", "--port", embedded.port, check=False).stderr
    for private in ("secret-key", "shop.sqlite3", "shop.sqlite3-wal"):
        assert stat.S_IMODE((embedded.folder / "data" / private).stat().st_mode) == 0o600
    children = psutil.Process(server.pid).children(recursive=True)
    assert len(children) >= 4
    server.send_signal(ending)
    server.wait(30)
    wait_until(lambda: all(map(has_ended, children)), "every process to end", seconds=5)
    assert not list(CHECKOUT.glob("celerybeat*"))  # An installed copy may be read-only.
    assert not re.search("Traceback|Warning", embedded.log())


def test_a_job_leaves_nothing_loaded_and_the_processes_share_their_code(embedded):
    embedded.stock()
    server = psutil.Process(embedded.serve().pid)
    first = embedded.model_version()
    embedded.rate("newcomer", 7)
    wait_until(lambda: embedded.model_version() > first, "a rebuild")
    wait_until(lambda: len(server.children(recursive=True)) == 4, "the job's process to end")
    for process in server.children(recursive=True):
        assert process.cmdline() == server.cmdline()  # It is a fork.
        assert not [file.path for file in process.memory_maps() if "llvmlite" in file.path]


def test_the_demo_has_its_own_shop_and_is_safe_to_run_again(embedded):
    embedded.environment |= {
        "DATABASE_URL": f"postgres://grundy@127.0.0.1:{free_port()}/real",
        "GRUNDY_API_ORIGINS": "https://site.example",
    }
    for _ in range(2):
        demo = embedded.serve(command=["demo"])
        password = re.search(r"reader +(\S+) +\(", embedded.log())[1]
        with requests.Session() as session:
            assert sign_in(session, embedded.url, "reader", password).status_code == 302
            home = session.get(embedded.url).text
        assert "For you" in home
        assert "simulated" in home
        assert (
            "<grundy-shelf book=" in embedded.get(re.search(r"/embed/\S+", embedded.log())[0]).text
        )
        books = embedded.get("/api/v1/books/", headers={"Origin": "https://site.example"})
        assert books.headers["Access-Control-Allow-Origin"] == "https://site.example"
        demo.send_signal(signal.SIGINT)
        assert demo.wait(30) == 0
    assert embedded.log().count("Published model") == 1


@pytest.mark.parametrize(
    ("address", "message"),
    [("hunter/2@127.0.0.1", "DATABASE_URL must be like"), ("hunter2@127.0.0.1", "The database")],
)
def test_a_wrong_database_gives_a_message_without_the_password(embedded, address, message):
    url = f"postgres://grundy:{address}:{free_port()}/shop"
    done = embedded.run("migrate", "--skip-checks", check=False, DATABASE_URL=url)
    assert (done.returncode, done.stderr[: len(message)]) == (1, message)
    assert "hunter" not in done.stderr
