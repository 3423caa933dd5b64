from celery import shared_task

from bookstore.letters.sending import queue_letters


@shared_task
def notice_due_letters() -> None:
    queue_letters()
