from bookstore.readers.models.credit import Click, SaleCredit
from bookstore.readers.models.library import ImportedBook, KeptRow, Library
from bookstore.readers.models.opinions import (
    HALF_STARS,
    IS_SELF_REPORTED,
    SELF_REPORTED,
    Rating,
    ReadingStatus,
    Source,
)
from bookstore.readers.models.reader import LEAST_TRUST, EmailKey, Reader
from bookstore.readers.models.sale import OptOut, Sale
from bookstore.readers.models.view import BookView

__all__ = [
    "HALF_STARS",
    "IS_SELF_REPORTED",
    "LEAST_TRUST",
    "SELF_REPORTED",
    "BookView",
    "Click",
    "EmailKey",
    "ImportedBook",
    "KeptRow",
    "Library",
    "OptOut",
    "Rating",
    "Reader",
    "ReadingStatus",
    "Sale",
    "SaleCredit",
    "Source",
]
