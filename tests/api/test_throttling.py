import signal
import subprocess
import sys

import pytest

from bookstore.api.access import throttling
from bookstore.core import redis as core_redis
from bookstore.core.counters import FileCounter, first_today
from tests.api.clients import Api, ok
from tests.factories import make_reader
from tests.servers import Redis


@pytest.fixture
def clock(db, settings, monkeypatch):
    """Two calls a minute, 45 seconds into a minute."""
    settings.API_CALLS_PER_MINUTE = dict.fromkeys(settings.API_CALLS_PER_MINUTE, 2)
    now = [6045]
    monkeypatch.setattr(throttling, "time", lambda: now[0])
    return now


def statuses(*callers, **options):
    return [api.call("get", "/genres/", **options).status_code for api in callers]


def test_a_caller_past_the_limit_is_told_how_long_to_wait(clock):
    key = Api.with_key()
    assert statuses(key, key) == [200, 200]
    refused = key.get("/genres/")
    assert (ok(refused, 429)["code"], refused["Retry-After"]) == ("throttled", "15")
    assert statuses(Api.with_key(), Api()) == [200, 200]
    clock[0] += 15
    assert statuses(key) == [200]


def test_a_reader_has_one_allowance_however_many_tokens(clock):
    ann = make_reader("ann")
    assert statuses(Api.with_token(ann), Api.signed_in(ann), Api.with_token(ann)) == [200, 200, 429]


def test_a_forwarded_address_buys_no_more_calls(clock):
    callers = [Api(**{"X-Forwarded-For": f"192.0.2.{number}"}) for number in range(3)]
    assert statuses(*callers) == [200, 200, 429]
    assert statuses(Api(), REMOTE_ADDR="192.0.2.9") == [200]


def test_one_ipv6_network_is_one_caller(clock):
    addresses = ["2001:db8::1", "2001:db8::2", "2001:db8::3", "2001:db8:1::1"]
    addresses += [f"::ffff:192.0.2.{number}" for number in range(3)]
    seen = [statuses(Api(), REMOTE_ADDR=address)[0] for address in addresses]
    assert seen == [200, 200, 429, 200, 200, 200, 200]


def test_processes_share_one_exact_count(tmp_path):
    path = tmp_path / "shared.sqlite3"
    counter = FileCounter(path)
    counter.add("key:1", 1, 1)
    script = (
        f"import sys; from {FileCounter.__module__} import FileCounter;"
        "counter = FileCounter(sys.argv[1]); [counter.add('key:1', 1, 1) for _ in range(200)]"
    )
    command = [sys.executable, "-c", script, path]
    assert [process.wait() for process in [subprocess.Popen(command) for _ in range(3)]] == [0] * 3
    assert counter.add("key:1", 1, 1) == 602


def test_calls_go_through_when_they_cannot_be_counted(clock, settings, tmp_path):
    settings.API_CALLS_FILE = tmp_path / "no such folder" / "calls.sqlite3"
    assert statuses(Api(), Api(), Api()) == [200, 200, 200]


def test_hosts_share_a_count_in_redis_and_count_alone_when_it_freezes(
    clock, settings, tmp_path, monkeypatch, caplog
):
    def call_host(name):
        settings.API_CALLS_FILE = tmp_path / name
        return statuses(Api())[0]

    monkeypatch.setattr(core_redis, "_next_try", 0.0)
    with Redis() as server:
        settings.REDIS_URL = server.url
        assert [call_host(name) for name in "abc"] == [200, 200, 429]
        assert [first_today("a click") for _ in range(2)] == [True, False]
        server.process.send_signal(signal.SIGSTOP)
        assert [call_host(name) for name in "aaa"] == [200, 200, 429]
    assert caplog.text.count("without Redis") == 1, "It is waited for once, not on every call."
