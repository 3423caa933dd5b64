"""What a reader asks for more of, and for none of."""

from collections.abc import Collection

from django.db import transaction

from bookstore.catalog.models import Author, Genre
from bookstore.core.models import Revision
from bookstore.readers.models import Reader


@transaction.atomic
def choose_genres(*, reader: Reader, genre_ids: Collection[int]) -> None:
    """Replaces their favourites. Choosing a muted genre unmutes it."""
    reader.favourite_genres.set(genre_ids)
    reader.muted_genres.remove(*genre_ids)


@transaction.atomic
def set_muted(*, reader: Reader, subject: Genre | Author, muted: bool) -> None:
    """A muted genre or author stays off the reader's shelves, but can still be searched for."""
    if isinstance(subject, Author):
        (reader.muted_authors.add if muted else reader.muted_authors.remove)(subject)
    elif muted:
        reader.muted_genres.add(subject)
        reader.favourite_genres.remove(subject)
    else:
        reader.muted_genres.remove(subject)


@transaction.atomic
def set_not_for_me(*, reader: Reader, book_id: int, marked: bool) -> None:
    """The mark is on the book, so it holds for a sale that the till reports only later."""
    (reader.not_for_me.add if marked else reader.not_for_me.remove)(book_id)
    Revision.bump(Revision.Topic.ACTIVITY)
