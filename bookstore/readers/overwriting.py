"""Which of two opinions of a book stands, whether they came one at a time or in bulk."""

from datetime import datetime
from typing import Any, NamedTuple

from bookstore.readers.models import Source

_SENT_BY_THE_SHOP = {Source.IMPORT, Source.BACK_END}


class StoredOpinion(NamedTuple):
    pk: int
    value: Any  # Stars, or a status.
    date: datetime | None
    source: int


def replaces(date: datetime | None, source: Source, old: StoredOpinion) -> bool:
    """The newest stands. An undated one replaces neither a dated one nor a reader's own."""
    if old.date is not None:
        return date is not None and date >= old.date
    return date is not None or old.source == source or old.source in _SENT_BY_THE_SHOP
