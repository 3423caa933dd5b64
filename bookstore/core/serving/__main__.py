"""Runs a Python module until this process's standard input closes.

The supervisor holds the other end. However it dies, even by SIGKILL, its children follow.
"""

import os
import runpy
import signal
import sys
import threading


def _die_with_supervisor() -> None:
    os.read(sys.stdin.fileno(), 1)
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    threading.Thread(target=_die_with_supervisor, daemon=True).start()
    del sys.argv[0]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
