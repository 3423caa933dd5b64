from celery import shared_task

from bookstore.readers.book_views import forget_old_views
from bookstore.readers.credits import forget_old_clicks
from bookstore.readers.library import kept_rows, uploads
from bookstore.readers.unlinking import queue_unlinking


@shared_task
def notice_arrivals() -> None:
    kept_rows.notice_arrivals()


@shared_task
def prune() -> None:
    uploads.delete_stray_uploads()
    forget_old_clicks()
    forget_old_views()
    queue_unlinking()
