from celery import shared_task

from recommendations import engagement, store
from recommendations.experiments.running import forget_participants, request_results
from recommendations.publishing import drop_previous_if_it_knows_too_much, stored_paths
from recommendations.schedule import queue_what_is_due
from recommendations.text import vectors


@shared_task
def notice_changes() -> None:
    queue_what_is_due()


@shared_task
def prune() -> None:
    drop_previous_if_it_knows_too_much()
    store.delete_orphans(stored_paths())
    vectors.delete_orphans()
    engagement.forget_old_days()
    forget_participants()


@shared_task
def update_experiments() -> None:
    request_results()
