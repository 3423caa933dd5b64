"""Shelves for pages, the API, the admin and exports. All of them come this way.

shelves = Shelves(Viewer.of_reader(reader), ShelfFilter(in_stock=True))
shelves.home()
shelves.get(ShelfKey.of_strategy("hybrid"), limit=24, shown=ids_on_earlier_pages)
shelves.get(ShelfKey(ShelfKind.SIMILAR, book.pk), limit=10)
"""

from recommendations.shelves.filters import ShelfFilter
from recommendations.shelves.items import Shelf, ShelfItem, ShelfReason
from recommendations.shelves.keys import STRATEGY_KINDS, ShelfKey, ShelfKind
from recommendations.shelves.shelves import Shelves
from recommendations.shelves.viewer import Viewer

Audience, Kind = Viewer, ShelfKind

__all__ = [
    "STRATEGY_KINDS",
    "Shelf",
    "ShelfFilter",
    "ShelfItem",
    "ShelfKey",
    "ShelfKind",
    "ShelfReason",
    "Shelves",
    "Viewer",
]
