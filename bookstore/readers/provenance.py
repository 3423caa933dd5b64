"""When and how an opinion came to be, so that an undo can put it back just as it was."""

from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import QuerySet

from bookstore.readers.models import Rating, ReadingStatus
from bookstore.readers.totals import recount_totals

Opinions = QuerySet[Rating] | QuerySet[ReadingStatus]

_DATE_COLUMN: dict[Any, str] = {Rating: "rated_at", ReadingStatus: "changed_at"}


class Provenance(NamedTuple):
    date: str | None  # ISO 8601.
    position: int
    source: int


def provenance_of(opinion: Opinions) -> Provenance | None:
    """`opinion` selects one reader's rating, or status, of one book."""
    row = opinion.values_list(_DATE_COLUMN[opinion.model], "position", "source").first()
    return Provenance(row[0] and row[0].isoformat(), *row[1:]) if row else None


def restore_provenance(*, opinion: Opinions, provenance: Provenance) -> None:
    """Call it in the transaction that saved the opinion again."""
    date = datetime.fromisoformat(provenance.date) if provenance.date else None
    reweighed = list(opinion.exclude(source=provenance.source).values_list("book", flat=True))
    opinion.update(
        position=provenance.position,
        source=provenance.source,
        **{_DATE_COLUMN[opinion.model]: date},
    )
    if opinion.model is Rating:
        recount_totals(reweighed)  # A rating's weight depends on its source.
