from bookstore.catalog.models.book import Book, BookGenre, BookIdentifier, Credit
from bookstore.catalog.models.edition import Edition
from bookstore.catalog.models.names import (
    Author,
    AuthorAlias,
    Genre,
    GenreAlias,
    Series,
    SeriesAlias,
)

__all__ = [
    "Author",
    "AuthorAlias",
    "Book",
    "BookGenre",
    "BookIdentifier",
    "Credit",
    "Edition",
    "Genre",
    "GenreAlias",
    "Series",
    "SeriesAlias",
]
