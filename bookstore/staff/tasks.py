from celery import shared_task

from bookstore.staff.importing import steps


@shared_task
def prune_uploads() -> None:
    steps.prune()
