"""What each process of a shop runs."""

import os
import socket
from collections.abc import Collection

from django.conf import settings

from bookstore.core.errors import Refusal
from bookstore.core.serving.supervisor import Service

ROLES = ("web", "worker", "beat")


def services_for(roles: Collection[str], *, host: str, port: int) -> list[Service]:
    celery = ["celery", "--quiet", "--app=bookstore.celery", "--skip-checks"]
    services = []
    if "web" in roles:
        options = {
            "interface": "wsgi",
            "host": host,
            "port": port,
            "workers": settings.WEB_PROCESSES,
            "blocking-threads": settings.WEB_THREADS,
            # A short queue is better than an error while a thread waits for the database.
            "backpressure-timeout": 10_000,
            "log-level": "error",
        }
        arguments = [f"--{name}={value}" for name, value in options.items()]
        command = ["granian", *arguments, "--respawn-failed-workers", "bookstore.wsgi:application"]
        # A request's arrays are too small to gain from BLAS threads, which spin when idle.
        services.append(Service("web", command, {"OPENBLAS_NUM_THREADS": "1"}))
    if "worker" in roles:
        for queue in ("quick", "heavy"):
            worker = ["worker", f"--queues={queue}", f"--hostname={queue}@%h", "--concurrency=2"]
            alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
            services.append(Service(f"{queue} worker", [*celery, *worker, *alone]))
    if "beat" in roles:
        services.append(Service("beat", [*celery, "beat"]))
    return services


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
