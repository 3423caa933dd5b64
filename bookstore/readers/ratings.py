"""Saving and clearing one rating."""

from datetime import datetime

from django.db import transaction
from django.utils import timezone

from bookstore.core.errors import Refusal
from bookstore.core.models import Revision
from bookstore.readers.models import HALF_STARS, Rating, Reader, Source
from bookstore.readers.order import take_position
from bookstore.readers.totals import adjust_rating_totals


@transaction.atomic
def rate_book(
    *, reader: Reader, book_id: int, stars: float, source: Source, rated_at: datetime | None = None
) -> Rating:
    """Saves or changes a rating, dated now unless told otherwise."""
    if stars not in HALF_STARS:
        raise Refusal("A rating is from 0.5 to 5 stars, in halves.")
    position = take_position(reader.pk)
    rating = Rating.objects.filter(reader=reader, book_id=book_id).first()
    if rating is None:
        adjust_rating_totals(book_id, reader_id=reader.pk, count=1, stars=stars)
        rating = Rating(reader=reader, book_id=book_id)
    else:
        adjust_rating_totals(book_id, reader_id=reader.pk, count=0, stars=stars - rating.stars)
    rating.stars, rating.source, rating.position = stars, source, position
    rating.rated_at = rated_at or timezone.now()
    rating.save()
    Revision.bump(Revision.Topic.ACTIVITY)
    return rating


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
