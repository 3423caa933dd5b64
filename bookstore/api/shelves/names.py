"""From what a client calls a shelf to its key."""

from rest_framework.exceptions import NotFound, ValidationError

from bookstore.catalog.cards import cards_by_id
from bookstore.catalog.models import Genre
from recommendations.shelves import ShelfKey, ShelfKind
from recommendations.shelves.keys import ABOUT_A_BOOK
from recommendations.shelves.merchandising import running_staff_shelves


def shelf_named(name: str, strategy: str) -> ShelfKey:
    try:
        key = ShelfKey.parse(name)
    except ValueError:
        by_slug = {shelf.slug: pk for pk, shelf in running_staff_shelves().items()}
        key = ShelfKey(ShelfKind.STAFF, by_slug.get(name, 0))
    if not _has_subject(key):
        raise NotFound(
            "There is no such shelf. Try popular, trending, new, or a staff shelf's slug."
        )
    asked = ShelfKey.of_strategy(strategy)
    if key.kind == ShelfKind.FOR_YOU:
        return asked
    if asked.kind not in (ShelfKind.FOR_YOU, key.kind):
        message = f"This shelf has its own order. For “{strategy}”, ask for the shelf “{asked}”."
        raise ValidationError({"strategy": message})
    return key


def _has_subject(key: ShelfKey) -> bool:
    if key.kind == ShelfKind.STAFF:
        return key.subject_id in running_staff_shelves()
    if key.kind == ShelfKind.TOP_IN_GENRE:
        return Genre.objects.filter(pk=key.subject_id).exists()
    return key.kind not in ABOUT_A_BOOK or bool(cards_by_id([key.subject_id]))
