from celery import shared_task

from bookstore.readers.library import arrivals, uploads


@shared_task
def notice_arrivals() -> None:
    arrivals.notice_arrivals()


@shared_task
def prune() -> None:
    uploads.delete_stray_uploads()
