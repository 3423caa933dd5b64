"""From what a client calls a book or a genre to its primary key."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.fields import empty

from bookstore.api.protocol.inputs import Text, suggestion
from bookstore.catalog.lookup import find_book, find_books_named
from bookstore.catalog.models import Book, Genre, GenreAlias
from bookstore.core.models import Revision
from bookstore.core.prepared import prepared_filter
from bookstore.core.revisions import kept_until_changed
from bookstore.core.text import name_key


def unknown_book(name: str) -> str:
    return f"No book has the id, ISBN or SKU “{name[:100]}”."


def any_book(name: str) -> int:
    """Hidden or not, for a call that shows nothing of the book."""
    if (book_id := find_book(name)) is None:
        raise NotFound(unknown_book(name))
    return book_id


class BookIds(NamedTuple):
    id: int
    public_id: str


_VISIBLE = Book.objects.visible().values_list("pk", "public_id")
_by_public_id, _by_pk = prepared_filter(_VISIBLE, "public_id"), prepared_filter(_VISIBLE, "pk")


def visible_book(name: str) -> BookIds:
    """Nearly every call gives the present id, for which one query is enough."""
    for row in _by_public_id(name) or _by_pk(any_book(name)):
        return BookIds(*row)
    raise NotFound(unknown_book(name))


def books_named(names: Sequence[str], field: str) -> list[int]:
    """In the order given. A name that no book has is an error in `field`."""
    found = find_books_named(names) if names else {}
    unknown: dict[Any, str] = {
        index: unknown_book(name) for index, name in enumerate(names) if name not in found
    }
    if unknown:
        raise ValidationError({field: unknown})
    return [found[name] for name in names]


def visible_books_named(names: Sequence[str], field: str) -> list[int]:
    """As `books_named`, and a hidden book is as unknown as any."""
    try:
        return [visible_book(name).id for name in names]
    except NotFound as error:
        raise ValidationError({field: error.detail}) from None


class GenreSlug(Text):
    """Takes a genre's slug, a slug that it once had, or its name, and gives its primary key."""

    def run_validation(self, data: Any = empty) -> int:
        given = super().run_validation(data)
        by_slug, by_name = _genres()
        if genre_id := by_slug.get(given) or by_name.get(name_key(given)):
            return genre_id
        raise ValidationError(f"There is no genre “{given}”.{suggestion(given, by_slug)}")


@kept_until_changed(Revision.Topic.CATALOGUE)
def _genres() -> tuple[dict[str, int], dict[str, int]]:
    rows = [
        *GenreAlias.objects.values_list("genre_id", "slug", "key"),
        *Genre.objects.values_list("pk", "slug", "key"),
    ]
    return {slug: pk for pk, slug, _ in rows}, {key: pk for pk, _, key in rows}
