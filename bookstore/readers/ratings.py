"""Saving and clearing one rating."""

from datetime import datetime

from django.db import connection, transaction
from django.utils import timezone

from bookstore.core.errors import Refusal
from bookstore.core.models import Revision
from bookstore.core.sql import fetch_all
from bookstore.readers.models import HALF_STARS, Rating, Reader, Source
from bookstore.readers.order import take_position
from bookstore.readers.totals import adjust_rating_totals

# Plain SQL, because every other writer waits while this transaction runs.
_STARS = "SELECT stars FROM readers_rating WHERE reader_id = %s AND book_id = %s"
_SAVE = """
    INSERT INTO readers_rating (reader_id, book_id, stars, rated_at, position, source)
    VALUES (%s, %s, %s, %s, %s, %s)
    ON CONFLICT (reader_id, book_id) DO UPDATE SET stars = excluded.stars,
        rated_at = excluded.rated_at, position = excluded.position, source = excluded.source
    RETURNING id
"""


@transaction.atomic
def rate_book(
    *, reader: Reader, book_id: int, stars: float, source: Source, rated_at: datetime | None = None
) -> Rating:
    """Saves or changes a rating, dated now unless told otherwise."""
    if stars not in HALF_STARS:
        raise Refusal("A rating is from 0.5 to 5 stars, in halves.")
    rated_at, position = rated_at or timezone.now(), take_position(reader.pk)
    pair: list[object] = [reader.pk, book_id]
    if old := fetch_all(_STARS, pair):
        adjust_rating_totals(book_id, reader_id=reader.pk, count=0, stars=stars - old[0][0])
    else:
        adjust_rating_totals(book_id, reader_id=reader.pk, count=1, stars=stars)
    stored_at = connection.ops.adapt_datetimefield_value(rated_at)
    [(pk,)] = fetch_all(_SAVE, [*pair, stars, stored_at, position, int(source)])
    Revision.bump(Revision.Topic.ACTIVITY)
    return Rating(
        id=pk,
        reader=reader,
        book_id=book_id,
        stars=stars,
        rated_at=rated_at,
        position=position,
        source=source,
    )


@transaction.atomic
def clear_rating(*, reader: Reader, book_id: int) -> bool:
    """Whether there was a rating to clear."""
    take_position(reader.pk)
    rating = Rating.objects.filter(reader=reader, book_id=book_id).first()
    if rating is None:
        return False
    adjust_rating_totals(book_id, reader_id=reader.pk, count=-1, stars=-rating.stars)
    rating.delete()
    Revision.bump(Revision.Topic.ACTIVITY)
    return True
