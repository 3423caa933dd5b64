"""Starting jobs, and starting again the ones that were lost."""

import logging
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from typing import Any
from uuid import uuid4

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from bookstore.core.errors import Refusal
from bookstore.core.jobs.running import MAX_ATTEMPTS, Progress, lease_end, run_job
from bookstore.core.models import Job

logger = logging.getLogger(__name__)

Handler = Callable[..., dict[str, Any] | None]

RESEND_AFTER = timedelta(seconds=20)
# Begins the key of a job that a command runs. Whoever stopped the command runs it again.
_COMMAND = "command "


def enqueue(
    handler: Handler,
    parameters: dict[str, Any] | None = None,
    *,
    queue: Job.Queue = Job.Queue.HEAVY,
    key: str = "",
    owner_id: int | None = None,
) -> Job:
    """Queues a job, or returns the unfinished one with the same key. The broker may be down."""
    fields = {
        "handler": _path_of(handler),
        "parameters": parameters or {},
        "queue": queue,
        "owner_id": owner_id,
        "due_at": timezone.now() + RESEND_AFTER,
    }
    if key:
        job, created = Job.objects.get_or_create(key=key, state__in=Job.UNFINISHED, defaults=fields)
    else:
        job, created = Job.objects.create(**fields), True
    if created:
        transaction.on_commit(partial(_send, job))
    return job


def run_now(
    handler: Handler, parameters: dict[str, Any] | None = None, *, watcher: Progress | None = None
) -> dict[str, Any]:
    """Runs a job in this process and returns its result, or raises its error as a Refusal."""
    job = Job.objects.create(
        handler=_path_of(handler),
        parameters=parameters or {},
        key=f"{_COMMAND}{uuid4()}",
        due_at=lease_end(),
    )
    run_job(job.pk, watcher)
    job.refresh_from_db()
    if job.state != Job.State.DONE:
        raise Refusal(job.error or "A worker has taken this job over, and will finish it.")
    return job.result


def jobs_of(handler: Handler) -> QuerySet[Job]:
    """The handler's jobs, newest first."""
    return Job.objects.filter(handler=_path_of(handler)).order_by("-pk")


def sweep() -> None:
    """Queues again the jobs whose worker died, and sends again those that no worker took."""
    now = timezone.now()
    overdue = Job.objects.filter(state__in=Job.UNFINISHED, due_at__lt=now)
    for job in overdue:
        still_overdue = overdue.filter(pk=job.pk)
        # It ended with its lease, not now: the rest after a rebuild depends on how long it ran.
        give_up = partial(still_overdue.update, state=Job.State.FAILED, finished_at=job.due_at)
        if job.key.startswith(_COMMAND):
            give_up(error="The command that ran it was interrupted.")
        elif job.state == Job.State.RUNNING and job.attempt >= MAX_ATTEMPTS:
            give_up(
                error=f"The worker stopped {job.attempt} times while running this job. "
                "It may be short of memory."
            )
        elif still_overdue.update(state=Job.State.QUEUED, due_at=now + RESEND_AFTER):
            _send(job)


def _path_of(handler: Handler) -> str:
    return f"{handler.__module__}.{handler.__name__}"


def _send(job: Job) -> None:
    # Imported here because most processes never send a message, and Celery is slow to load.
    from bookstore.celery import app

    try:
        app.send_task("bookstore.core.tasks.run_job", [job.pk], queue=job.queue)
    except Exception as error:  # Each transport has errors of its own.
        logger.warning("The broker did not take job %s: %s", job.pk, type(error).__name__)
