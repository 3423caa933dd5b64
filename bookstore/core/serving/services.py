"""What each process of a shop runs."""

from collections.abc import Collection

from django.conf import settings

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
