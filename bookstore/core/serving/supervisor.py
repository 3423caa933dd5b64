"""Keeps a set of processes running, and leaves none behind."""

import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import bookstore

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.1
SECONDS_BETWEEN_STARTS = 5
# Long enough for requests to finish. A job that is cut short is taken up at the next start.
GRACE_SECONDS = 4


@dataclass
class Service:
    name: str
    module_and_arguments: Sequence[str]
    environment: Mapping[str, str] = field(default_factory=dict)
    _process: subprocess.Popen[bytes] | None = None
    _next_start: float = 0

    def keep_running(self) -> None:
        if self._process and self._process.poll() is not None:
            logger.error("The %s stopped with code %s", self.name, self._process.returncode)
            self.stop(deadline=0)
        if self._process is None and time.monotonic() >= self._next_start:
            self._next_start = time.monotonic() + SECONDS_BETWEEN_STARTS
            self._process = subprocess.Popen(
                [sys.executable, "-m", "bookstore.core.serving", *self.module_and_arguments],
                # From here the child imports this very copy of Grundy, installed or not.
                cwd=Path(bookstore.__file__).parent.parent,
                env={**os.environ, **self.environment},
                stdin=subprocess.PIPE,
                start_new_session=True,
            )

    def ask_to_stop(self) -> None:
        if self._process:
            self._process.terminate()

    def stop(self, *, deadline: float) -> None:
        if self._process is None:
            return
        with self._process as process:
            with suppress(subprocess.TimeoutExpired):
                process.wait(max(0, deadline - time.monotonic()))
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
        self._process = None


def supervise(services: Sequence[Service], *, announce: Callable[[], bool]) -> None:
    """Returns at Ctrl-C or SIGTERM. `announce` is called until it returns true."""
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # As by nohup.
            signal.signal(number, lambda *_: stopping.set())
    announced = False
    try:
        while not stopping.is_set():
            for service in services:
                service.keep_running()
            announced = announced or announce()
            time.sleep(POLL_SECONDS)
    finally:
        for service in services:
            service.ask_to_stop()
        deadline = time.monotonic() + GRACE_SECONDS
        for service in services:
            service.stop(deadline=deadline)
