"""Keeps a set of processes running, and leaves none behind."""

import gc
import logging
import os
import signal
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.process import BaseProcess
from pathlib import Path

import django
from django.db import DatabaseError, connection

import bookstore
from bookstore.core.processes import CONTEXT, when_parent_ends

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.1
SECONDS_BETWEEN_STARTS = 5
# Long enough for requests to finish. A job that is cut short is taken up at the next start.
GRACE_SECONDS = 4
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@dataclass
class Service:
    name: str
    run: Callable[[], object]
    _process: BaseProcess | None = None
    _next_start: float = 0

    def keep_running(self) -> bool:
        """Whether it had to be started."""
        if self._process and not self._process.is_alive():
            logger.error("The %s stopped with code %s", self.name, self._process.exitcode)
            self.stop(deadline=0)
        if self._process or time.monotonic() < self._next_start:
            return False
        self._next_start = time.monotonic() + SECONDS_BETWEEN_STARTS
        connection.close()  # Forks must not share one.
        gc.freeze()  # A collection would write to every object, and so copy every shared page.
        process = CONTEXT.Process(target=_run, args=[self.run], name=self.name)
        process.start()
        self._process = process
        return True

    def ask_to_stop(self) -> None:
        if self._process:
            self._process.terminate()

    def stop(self, *, deadline: float) -> None:
        if not (process := self._process) or not process.pid:
            return
        while process.is_alive() and time.monotonic() < deadline:
            time.sleep(POLL_SECONDS / 10)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        process.kill()  # It may not have had its own group yet.
        process.join()
        self._process = None


def _run(service: Callable[[], object]) -> None:
    os.setsid()  # So that it and all that it starts can be killed together.
    for number in _STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    when_parent_ends(lambda: os.killpg(0, signal.SIGKILL))
    # From here, whatever it starts imports this very copy of Grundy, installed or not.
    os.chdir(Path(bookstore.__file__).parent.parent)
    django.setup()
    service()


def supervise(services: Sequence[Service], *, announce: Callable[[], bool]) -> None:
    """Returns at Ctrl-C or SIGTERM. `announce` is called until it returns true."""
    stopping = threading.Event()
    for number in _STOP_SIGNALS:
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # As by nohup.
            signal.signal(number, lambda *_: stopping.set())
    announced = False
    try:
        while not stopping.is_set():
            if sum(service.keep_running() for service in services):
                _occupy_database()
            announced = announced or announce()
            time.sleep(POLL_SECONDS)
    finally:
        for service in services:
            service.ask_to_stop()
        deadline = time.monotonic() + GRACE_SECONDS
        for service in services:
            service.stop(deadline=deadline)


def _occupy_database() -> None:
    """By this connection, `restore` notices even an idle site."""
    with suppress(DatabaseError):
        connection.introspection.table_names()
