"""Staff's shelves, pins and blocks, as they apply today."""

from collections import defaultdict

from django.utils import timezone

from bookstore.core.models import Revision
from bookstore.core.revisions import kept_until_changed
from recommendations.models import SimilarOverride, StaffShelf

# Deleting or merging a book changes these rows too.
_kept = kept_until_changed(Revision.Topic.DISPLAY, Revision.Topic.CATALOGUE)


def running_staff_shelves() -> dict[int, StaffShelf]:
    """By id, in staff's order, with their picks prefetched."""
    today = timezone.localdate()
    return {
        shelf.pk: shelf
        for shelf in _staff_shelves()
        if (shelf.starts_on or today) <= today <= (shelf.ends_on or today)
    }


def on_staff_shelf(shelf_id: int) -> list[int]:
    shelf = running_staff_shelves().get(shelf_id)
    return [pick.book_id for pick in shelf.picks.all()] if shelf else []


def pinned_to(book_id: int) -> list[int]:
    return _overrides().get((book_id, SimilarOverride.Action.PIN), [])


def blocked_from(book_id: int) -> list[int]:
    return _overrides().get((book_id, SimilarOverride.Action.BLOCK), [])


@_kept
def _staff_shelves() -> list[StaffShelf]:
    return list(StaffShelf.objects.prefetch_related("picks"))


@_kept
def _overrides() -> dict[tuple[int, str], list[int]]:
    others = defaultdict(list)
    for book_id, action, other_id in SimilarOverride.objects.values_list("book", "action", "other"):
        others[book_id, action].append(other_id)
    return others
