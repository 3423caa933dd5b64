"""Running a job under a lease."""

import logging
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import DatabaseError, InterfaceError, OperationalError, connection
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from bookstore.core.errors import Refusal
from bookstore.core.models import Job

logger = logging.getLogger(__name__)

Progress = Callable[[str, float], None]
"""Takes the name of a stage and how much of the whole work is done, from 0 to 1."""

SECONDS_BETWEEN_REPORTS = 0.5
MAX_ATTEMPTS = 3


class LeaseLost(Exception):
    """The job was given to another worker, or deleted, while this one was running it."""


def lease_end() -> datetime:
    return timezone.now() + timedelta(seconds=settings.JOB_LEASE_SECONDS)


class JobRun:
    """A handler's view of its job."""

    def __init__(self, job: Job, watcher: Progress | None) -> None:
        self.job = job
        self.checkpoint: dict[str, Any] = job.checkpoint
        self._watcher = watcher
        self._next_report = 0.0

    def report(self, stage: str, fraction: float) -> None:
        if self._watcher:
            self._watcher(stage, fraction)
        if stage != self.job.stage or time.monotonic() >= self._next_report:
            self.job.stage = stage
            self._next_report = time.monotonic() + SECONDS_BETWEEN_REPORTS
            self._update(stage=stage, progress=fraction)

    def save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        """Call this inside a batch's transaction: a run that lost its lease commits nothing."""
        self._update(checkpoint=checkpoint)
        self.checkpoint = checkpoint

    def will_retry(self, error: Exception) -> bool:
        """Whether the job is run again after this error: the database is away or busy."""
        passing = isinstance(error, OperationalError | InterfaceError)
        return passing and self.job.attempt < MAX_ATTEMPTS

    def while_leased(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, state=Job.State.RUNNING, attempt=self.job.attempt)

    def _update(self, **values: Any) -> None:
        if not self.while_leased().update(due_at=lease_end(), **values):
            raise LeaseLost


_running: set[JobRun] = set()


def run_job(job_id: int, watcher: Progress | None = None) -> None:
    """Runs the job if it is still waiting. Of two calls at once, one does nothing."""
    if job := _claim(job_id):
        with _lease_renewed(run := JobRun(job, watcher)):
            work_on(run)


def run_job_in_a_process(job_id: int) -> None:
    """As `run_job`, for a worker: only a process that ends gives back all that a job has used."""
    if job := _claim(job_id):
        command = [sys.executable, "-m", "bookstore", "work_on_job", str(job.pk), str(job.attempt)]
        with _lease_renewed(JobRun(job, None)):
            if code := subprocess.call(command, stdin=subprocess.DEVNULL):
                logger.error("Job %s stopped with code %s. It goes on later.", job_id, code)


def _claim(job_id: int) -> Job | None:
    waiting = Job.objects.filter(pk=job_id, state=Job.State.QUEUED)
    if (job := waiting.first()) is None:
        return None
    claimed = waiting.filter(attempt=job.attempt).update(
        state=Job.State.RUNNING,
        attempt=job.attempt + 1,
        due_at=lease_end(),
        started_at=timezone.now(),
    )
    job.attempt += 1
    return job if claimed else None


def work_on(run: JobRun) -> None:
    job_id = run.job.pk
    try:
        result = import_string(run.job.handler)(run, **run.job.parameters)
    except LeaseLost:
        logger.warning("Job %s has stopped here, and is left to another worker", job_id)
    except Refusal as refusal:
        _finish(run, state=Job.State.FAILED, error=str(refusal))
    except KeyboardInterrupt:
        _finish(run, state=Job.State.FAILED, error="It was interrupted.")
        raise
    except Exception as error:
        if run.will_retry(error):
            raise  # The job goes on when its lease has ended.
        logger.exception("Job %s failed", job_id)
        _finish(run, state=Job.State.FAILED, error=f"{type(error).__name__}: {error}")
    else:
        _finish(run, state=Job.State.DONE, result=result or {}, progress=1)


def hand_back_jobs() -> None:
    """Frees this process's jobs for the next worker. Each stops here at its next report."""
    for run in list(_running):
        run.while_leased().update(state=Job.State.QUEUED, due_at=timezone.now())


def _finish(run: JobRun, **values: Any) -> None:
    run.while_leased().update(finished_at=timezone.now(), **values)


@contextmanager
def _lease_renewed(run: JobRun) -> Iterator[None]:
    finished = threading.Event()

    def renew() -> None:
        while not finished.wait(settings.JOB_LEASE_SECONDS / 4):
            try:
                run.while_leased().update(due_at=lease_end())
            except DatabaseError:
                logger.warning("Could not renew the lease of job %s", run.job.pk)
            finally:
                connection.close()

    threading.Thread(target=renew, daemon=True).start()
    _running.add(run)
    try:
        yield
    finally:
        _running.discard(run)
        finished.set()
