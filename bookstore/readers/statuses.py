"""Marking a book as wanted, read or dismissed."""

from django.db import transaction
from django.utils import timezone

from bookstore.core.errors import Refusal
from bookstore.core.models import Revision
from bookstore.readers.models import Reader, ReadingStatus, Source
from bookstore.readers.order import take_position


@transaction.atomic
def set_status(*, reader: Reader, book_id: int, status: str, source: Source) -> ReadingStatus:
    if status not in ReadingStatus.Status.values:
        raise Refusal(f"A status is one of: {', '.join(ReadingStatus.Status.values)}.")
    values = {
        "status": status,
        "source": source,
        "changed_at": timezone.now(),
        "position": take_position(reader.pk),
    }
    saved, _ = ReadingStatus.objects.update_or_create(
        reader=reader, book_id=book_id, defaults=values
    )
    Revision.bump(Revision.Topic.ACTIVITY)
    return saved


@transaction.atomic
def clear_status(*, reader: Reader, book_id: int) -> bool:
    """Whether there was a status to clear."""
    cleared, _ = ReadingStatus.objects.filter(reader=reader, book_id=book_id).delete()
    if cleared:
        Revision.bump(Revision.Topic.ACTIVITY)
    return bool(cleared)
