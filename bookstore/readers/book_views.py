"""The books that a reader lately looked at. They shape that reader's shelves, and no model."""

from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from bookstore.readers.history import has_opted_out, kept_since
from bookstore.readers.models import BookView, Reader

MOST_VIEWS = 8
VIEWS_LAST = timedelta(days=1)


@transaction.atomic
def record_view(*, reader: Reader, book_id: int) -> None:
    if has_opted_out(reader):
        return
    others = reader.book_views.exclude(book=book_id).order_by("-pk").values("pk")
    reader.book_views.exclude(pk__in=others[: MOST_VIEWS - 1]).delete()
    BookView.objects.create(reader=reader, book_id=book_id)


def views_count_since() -> datetime:
    return timezone.now() - VIEWS_LAST


def forget_old_views() -> None:
    since = max(filter(None, [views_count_since(), kept_since()]))
    BookView.objects.filter(viewed_at__lt=since).delete()
