"""Leaving a reader out of every model and average, as for an account that games the ratings."""

from django.db import transaction

from bookstore.core.models import Revision
from bookstore.readers.models import Reader
from bookstore.readers.totals import recount_totals


@transaction.atomic
def set_excluded(*, reader: Reader, excluded: bool) -> None:
    """They keep their ratings and their own shelves, and are not told."""
    Reader.objects.filter(pk=reader.pk).update(excluded=excluded)
    reader.excluded = excluded
    recount_totals(reader.ratings.values_list("book_id", flat=True))
    Revision.bump(Revision.Topic.ACTIVITY)
    Revision.bump(Revision.Topic.DISPLAY)  # For the histograms that web processes keep.
