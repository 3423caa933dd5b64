import socket
from datetime import timedelta
from typing import Any

from celery import shared_task
from celery.signals import worker_shutting_down
from django.core.management import call_command
from django.utils import timezone

from bookstore.core import broker
from bookstore.core.jobs.queueing import sweep
from bookstore.core.jobs.running import hand_back_jobs, run_job_in_a_process
from bookstore.core.models import Heartbeat, Job

KEEP_FINISHED_JOBS = timedelta(days=30)


@shared_task
def run_job(job_id: int) -> None:
    run_job_in_a_process(job_id)


@worker_shutting_down.connect
def stop_jobs(**_: Any) -> None:
    hand_back_jobs()


@shared_task
def sweep_jobs() -> None:
    Heartbeat.objects.update_or_create(
        worker=socket.gethostname(), defaults={"seen_at": timezone.now()}
    )
    sweep()


@shared_task
def prune() -> None:
    Job.objects.filter(finished_at__lt=timezone.now() - KEEP_FINISHED_JOBS).delete()
    call_command("clearsessions")
    broker.prune_delivered()
