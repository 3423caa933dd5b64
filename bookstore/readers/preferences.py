"""What a reader asks for more of, and for none of."""

from collections.abc import Collection
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from bookstore.catalog.models import Author, Genre
from bookstore.core.models import Revision
from bookstore.readers.models import Reader


def chosen_genres(reader: Reader) -> QuerySet[Genre]:
    """Their favourites. One that they have muted is set aside until they unmute it."""
    return reader.favourite_genres.exclude(pk__in=reader.muted_genres.all())


@transaction.atomic
def choose_genres(*, reader: Reader, genre_ids: Collection[int]) -> None:
    """Replaces `chosen_genres`. Choosing a muted genre unmutes it."""
    reader.favourite_genres.remove(*chosen_genres(reader).exclude(pk__in=genre_ids))
    reader.favourite_genres.add(*genre_ids)
    reader.muted_genres.remove(*genre_ids)


@transaction.atomic
def set_muted(*, reader: Reader, subject: Genre | Author, muted: bool) -> None:
    """A muted genre or author stays off the reader's shelves, but can still be searched for."""
    mutes: Any = reader.muted_authors if isinstance(subject, Author) else reader.muted_genres
    (mutes.add if muted else mutes.remove)(subject)


@transaction.atomic
def set_not_for_me(*, reader: Reader, book_id: int, marked: bool) -> None:
    """The mark is on the book, so it holds for a sale that the till reports only later."""
    (reader.not_for_me.add if marked else reader.not_for_me.remove)(book_id)
    Revision.bump(Revision.Topic.ACTIVITY)
