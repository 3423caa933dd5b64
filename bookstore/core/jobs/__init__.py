"""Background jobs that survive lost messages, double delivery and killed workers.

A handler is a module-level function `handler(run: JobRun, **parameters) -> dict`. It may be run
again after a crash, so it must be repeatable, or resume from `run.checkpoint`. A `Refusal` that it
raises fails the job with that message.
"""

from bookstore.core.jobs.queueing import enqueue, jobs_of, run_now
from bookstore.core.jobs.running import JobRun, Progress, run_job

__all__ = ["JobRun", "Progress", "enqueue", "jobs_of", "run_job", "run_now"]
