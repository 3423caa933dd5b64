"""What each process of a shop runs."""

import logging
import os
import signal
import threading
from collections.abc import Collection
from functools import partial
from importlib import import_module

from celery.beat import Service as Beat
from celery.signals import worker_ready
from django.conf import settings
from django.urls import get_resolver
from threadpoolctl import threadpool_limits

from bookstore.celery import app
from bookstore.core.processes import CONTEXT
from bookstore.core.serving.supervisor import Service

logger = logging.getLogger(__name__)

ROLES = ("web", "worker", "beat")


def services_for(roles: Collection[str], *, host: str, port: int) -> list[Service]:
    """Also loads what they need, so that they share one copy."""
    os.environ["CELERY_SKIP_CHECKS"] = "1"  # Django's checks load every view.
    services = []
    if "web" in roles:
        get_resolver().check()
        services.append(Service("web", partial(_web, host, port)))
    if "worker" in roles:
        app.loader.import_default_modules()
        for module in ("bin.celery", "apps.worker", "worker.consumer"):
            import_module(f"celery.{module}")
        services.append(Service("quick worker", partial(_worker, "quick", beat="beat" in roles)))
        services.append(Service("heavy worker", partial(_worker, "heavy", beat=False)))
    elif "beat" in roles:
        services.append(Service("beat", _beat))
    return services


def _web(host: str, port: int) -> None:
    from granian.cli import cli
    from granian.server.mp import WorkerProcess

    # A request's arrays are too small to gain from BLAS threads, which spin when idle.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    threadpool_limits(1)
    # Granian has no option for this. Started afresh, each of its workers takes 70 MB more.
    WorkerProcess._spawn_method = CONTEXT.get_start_method()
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
    arguments += ["--respawn-failed-workers", "bookstore.wsgi:application"]
    cli(arguments, auto_envvar_prefix="GRANIAN")


def _worker(queue: str, *, beat: bool) -> None:
    if beat:  # As a thread, since Celery's own --beat would take a process.
        thread = threading.Thread(target=_beat, daemon=True)
        worker_ready.connect(lambda **_: thread.start(), weak=False)
    worker = ["worker", f"--queues={queue}", f"--hostname={queue}@%h", "--concurrency=2"]
    app.start(["--quiet", *worker, "--without-gossip", "--without-mingle", "--without-heartbeat"])


def _beat() -> None:
    try:
        Beat(app, scheduler_cls=app.conf.beat_scheduler).start()
    except Exception:
        logger.exception("Beat has stopped")
    os.kill(os.getpid(), signal.SIGTERM)  # The supervisor starts this process again.
