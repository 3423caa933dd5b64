from datetime import timedelta

import pytest
from celery.signals import worker_shutting_down
from django.db import OperationalError, transaction
from django.utils import timezone

import bookstore.core.tasks  # noqa: F401 (a worker has loaded it)
from bookstore.core.errors import Refusal
from bookstore.core.jobs import enqueue, run_job, run_now
from bookstore.core.jobs.queueing import sweep
from bookstore.core.jobs.running import MAX_ATTEMPTS
from bookstore.core.models import Job, Shop

pytestmark = pytest.mark.django_db


def count_on(run, *, by=1):
    run.save_checkpoint({"count": run.checkpoint.get("count", 0) + by})
    return run.checkpoint


def refuse(run):
    raise Refusal("Line 3 has no title.")


def write_after_being_replaced(run):
    Job.objects.update(attempt=run.job.attempt + 1)
    with transaction.atomic():
        Shop(name="Written by the old run").save()
        run.save_checkpoint({})


def count_until_the_worker_is_stopped(run):
    count_on(run)
    worker_shutting_down.send("a worker")
    count_on(run)


def lose_the_database(run):
    raise OperationalError("the server closed the connection")


def lose_worker(job, **fields):
    overdue = timezone.now() - timedelta(seconds=1)
    Job.objects.filter(pk=job.pk).update(state=Job.State.RUNNING, due_at=overdue, **fields)


def test_a_message_delivered_twice_runs_the_job_once():
    job = enqueue(count_on, {"by": 2})
    run_job(job.pk)
    run_job(job.pk)
    job.refresh_from_db()
    assert (job.state, job.result) == (Job.State.DONE, {"count": 2})


def test_jobs_with_one_key_coalesce_until_the_first_has_finished():
    first = enqueue(count_on, key="only")
    assert enqueue(count_on, key="only") == first
    run_job(first.pk)
    assert enqueue(count_on, key="only") != first


def test_a_job_whose_worker_died_resumes_from_its_checkpoint(run_queued_jobs):
    job = enqueue(count_on)
    lose_worker(job, attempt=1, checkpoint={"count": 41})
    sweep()
    run_queued_jobs()
    job.refresh_from_db()
    assert job.result == {"count": 42}


def test_a_job_that_keeps_killing_its_worker_is_given_up():
    job = enqueue(count_on)
    lose_worker(job, attempt=MAX_ATTEMPTS)
    sweep()
    job.refresh_from_db()
    assert job.state == Job.State.FAILED
    assert "worker stopped" in job.error


def test_a_run_that_lost_its_lease_commits_nothing():
    job = enqueue(write_after_being_replaced)
    run_job(job.pk)
    job.refresh_from_db()
    assert job.state == Job.State.RUNNING
    assert not Shop.objects.exists()


def test_a_refusal_reaches_whoever_waits():
    with pytest.raises(Refusal, match="Line 3 has no title"):
        run_now(refuse)


def test_stopping_a_worker_frees_its_job_at_once_however_often():
    job = enqueue(count_until_the_worker_is_stopped)
    for _ in range(MAX_ATTEMPTS + 1):
        run_job(job.pk)
        sweep()
    job.refresh_from_db()
    assert (job.state, job.checkpoint) == (Job.State.QUEUED, {"count": MAX_ATTEMPTS + 1})


def test_a_job_that_loses_the_database_is_tried_again_before_it_fails():
    job = enqueue(lose_the_database)
    for _ in range(MAX_ATTEMPTS - 1):
        with pytest.raises(OperationalError):
            run_job(job.pk)
        Job.objects.update(due_at=timezone.now())
        sweep()
    run_job(job.pk)
    job.refresh_from_db()
    assert job.state == Job.State.FAILED
    assert "closed the connection" in job.error


def be_killed(run):
    raise SystemExit


def test_commands_that_were_killed_are_not_revived_in_the_workers():
    for _ in range(2):
        with pytest.raises(SystemExit):
            run_now(be_killed)
    last_week = timezone.now() - timedelta(days=7)
    Job.objects.update(due_at=last_week)
    sweep()
    assert set(Job.objects.values_list("state", "finished_at")) == {(Job.State.FAILED, last_week)}
