from bookstore.readers.models.library import KeptRow, Library
from bookstore.readers.models.opinions import HALF_STARS, Rating, ReadingStatus, Source
from bookstore.readers.models.reader import Reader
from bookstore.readers.models.sale import Sale

__all__ = [
    "HALF_STARS",
    "KeptRow",
    "Library",
    "Rating",
    "Reader",
    "ReadingStatus",
    "Sale",
    "Source",
]
