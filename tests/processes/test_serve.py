import re
import signal
import stat

import psutil
import pytest
import requests

from tests.real_shop import sign_in
from tests.servers import wait_until


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_empty_shop_says_what_to_do_and_leaves_no_process_behind(embedded, ending):
    server = embedded.serve()
    assert "grundy createsuperuser" in embedded.log()
    assert "createsuperuser" in embedded.get("/").text
    assert "--port" in embedded.run("serve", "--port", embedded.port, check=False).stderr
    assert stat.S_IMODE((embedded.folder / "data" / "secret-key").stat().st_mode) == 0o600
    children = psutil.Process(server.pid).children(recursive=True)
    assert len(children) >= 4
    server.send_signal(ending)
    server.wait(30)
    wait_until(lambda: all(map(has_ended, children)), "every process to end", seconds=5)
    assert "Traceback" not in embedded.log()


def test_the_demo_has_its_own_shop_and_is_safe_to_run_again(embedded):
    real_database = embedded.folder / "real.sqlite3"
    embedded.environment["DATABASE_URL"] = f"sqlite:///{real_database}"
    for _ in range(2):
        demo = embedded.serve(command=["demo"])
        password = re.search(r"reader +(\S+) +\(", embedded.log())[1]
        with requests.Session() as session:
            assert sign_in(session, embedded.url, "reader", password).status_code == 302
            home = session.get(embedded.url).text
        assert "For you" in home
        assert "simulated" in home
        demo.send_signal(signal.SIGINT)
        assert demo.wait(30) == 0
    assert embedded.log().count("Published model") == 1
    assert not real_database.exists()
