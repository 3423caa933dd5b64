"""Shelves for pages, the API, the admin and exports. All of them come this way.

shelves = Shelves(Viewer.of_reader(reader), Filters(in_stock=True))
shelves.home()
shelves.get(ShelfKey.of_strategy("hybrid"), limit=24, shown=ids_on_earlier_pages)
shelves.get(ShelfKey(ShelfKind.SIMILAR, book.pk), limit=10)
"""

from recommendations.shelves.kinds import STRATEGY_KINDS, ShelfKey, ShelfKind, Subject
from recommendations.shelves.labels import Shelf, ShelfItem, ShelfReason
from recommendations.shelves.shelves import Shelves, has_its_subject
from recommendations.shelves.viewer import Viewer

__all__ = [
    "STRATEGY_KINDS",
    "Shelf",
    "ShelfItem",
    "ShelfKey",
    "ShelfKind",
    "ShelfReason",
    "Shelves",
    "Subject",
    "Viewer",
    "has_its_subject",
]
