from typing import Any

from celery import shared_task
from celery.signals import worker_shutting_down

from recommendations import engagement, store
from recommendations.publishing import stored_paths
from recommendations.schedule import queue_what_is_due
from recommendations.sharing import helping


@shared_task
def notice_changes() -> None:
    queue_what_is_due()


@shared_task
def help_with_build(build: str, release: str) -> None:
    helping.help_with(build, release)


@worker_shutting_down.connect
def stop_helping(**_: Any) -> None:
    helping.shutting_down.set()


@shared_task
def prune() -> None:
    store.delete_orphans(stored_paths())
    engagement.forget_old_days()
