"""Saving and clearing one rating."""

from datetime import datetime

from django.db import connection, transaction
from django.utils import timezone

from bookstore.core.errors import Refusal
from bookstore.core.models import Revision
from bookstore.core.sql import fetch_all
from bookstore.readers.models import HALF_STARS, Rating, Reader, ReadingStatus, Source
from bookstore.readers.order import take_position
from bookstore.readers.overwriting import StoredOpinion, replaces
from bookstore.readers.totals import Additions, Rater

# Plain SQL, because every other writer waits while this transaction runs.
_RATER_AND_RATING = """
    SELECT r.excluded, r.trust, o.stars, o.source FROM readers_reader r
    LEFT JOIN readers_rating o ON o.reader_id = r.id AND o.book_id = %s WHERE r.id = %s
"""
_SAVE = """
    INSERT INTO readers_rating (reader_id, book_id, stars, rated_at, position, source)
    VALUES (%s, %s, %s, %s, %s, %s)
    ON CONFLICT (reader_id, book_id) DO UPDATE SET stars = excluded.stars,
        rated_at = excluded.rated_at, position = excluded.position, source = excluded.source
    RETURNING id
"""
# A wish that is newer than the rating is a wish to read the book again.
_END_STATUS = """
    DELETE FROM readers_readingstatus WHERE reader_id = %s AND book_id = %s
    AND status IN (%s, %s) AND (changed_at IS NULL OR changed_at <= %s) RETURNING id
"""


@transaction.atomic
def rate_book(
    *, reader: Reader, book_id: int, stars: float, source: Source, rated_at: datetime | None = None
) -> Rating:
    """Returns the rating that stands. One with no date is given now, and so is the newest.

    The book leaves "Want to read" and "Not interested".
    """
    if stars not in HALF_STARS:
        raise Refusal("A rating is from 0.5 to 5 stars, in halves.")
    position = take_position(reader.pk)
    if rated_at and (old := Rating.objects.filter(reader=reader, book_id=book_id).first()):
        stored = StoredOpinion(old.pk, old.stars, old.rated_at, old.source)
        if not replaces(rated_at, source, stored):
            return old
    rated_at = rated_at or timezone.now()
    rater, additions = _without_their_rating(reader, book_id)
    additions.add_rating(book_id, rater, stars, source)
    if not additions.save():
        raise Refusal("This book is no longer in the catalogue.")
    stored_at = connection.ops.adapt_datetimefield_value(rated_at)
    [(pk,)] = fetch_all(_SAVE, [reader.pk, book_id, stars, stored_at, position, int(source)])
    fetch_all(_END_STATUS, [reader.pk, book_id, *ReadingStatus.UNTIL_RATED, stored_at])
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
    _without_their_rating(reader, book_id)[1].save()
    cleared, _ = Rating.objects.filter(reader=reader, book_id=book_id).delete()
    if cleared:
        Revision.bump(Revision.Topic.ACTIVITY)
    return bool(cleared)


def _without_their_rating(reader: Reader, book_id: int) -> tuple[Rater, Additions]:
    [(excluded, trust, stars, source)] = fetch_all(_RATER_AND_RATING, [book_id, reader.pk])
    rater, additions = Rater(excluded, trust), Additions()
    if stars:
        additions.remove_rating(book_id, rater, stars, source)
    return rater, additions
