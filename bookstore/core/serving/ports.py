"""Where the web server listens."""

import os
import socket

from bookstore.core.errors import Refusal


def check_port_is_free(host: str, port: int) -> None:
    """The web server shares ports, so it would quietly split the requests with another shop."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        socket.create_server((host, port), family=family).close()
    except (OSError, OverflowError) as error:
        reason = os.strerror(error.errno) if isinstance(error, OSError) and error.errno else error
        raise Refusal(
            f"Cannot listen on {host} port {port}: {reason}. Choose another with --port."
        ) from error


def is_listening(host: str, port: int) -> bool:
    try:
        socket.create_connection((host, port), timeout=1).close()
    except OSError:
        return False
    return True


def local_address(host: str, port: int) -> str:
    """One that the shop answers to: without a public address, those are the loopback names."""
    return f"http://{host if host == '127.0.0.1' else 'localhost'}:{port}"
