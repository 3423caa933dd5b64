from bookstore.readers.models.opinions import HALF_STARS, Rating, ReadingStatus, Source
from bookstore.readers.models.reader import Reader
from bookstore.readers.models.sale import Sale

__all__ = ["HALF_STARS", "Rating", "Reader", "ReadingStatus", "Sale", "Source"]
