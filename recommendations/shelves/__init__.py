"""Shelves for pages, the API, the admin and exports. All of them come this way.

shelves = Shelves(Audience.of_reader(reader), ShelfFilter(in_stock=True))
shelves.home()
shelves.get(ShelfKey.of_strategy("hybrid"), limit=24, shown=ids_on_earlier_pages)
shelves.get(ShelfKey(Kind.SIMILAR, book.pk), limit=10)
"""

from recommendations.shelves.audience import Audience
from recommendations.shelves.filters import ShelfFilter
from recommendations.shelves.items import Shelf, ShelfItem, ShelfReason
from recommendations.shelves.keys import STRATEGY_KINDS, Kind, ShelfKey
from recommendations.shelves.shelves import Shelves

__all__ = [
    "STRATEGY_KINDS",
    "Audience",
    "Kind",
    "Shelf",
    "ShelfFilter",
    "ShelfItem",
    "ShelfKey",
    "ShelfReason",
    "Shelves",
]
