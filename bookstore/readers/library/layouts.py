"""The columns of each site's export. Reviews and notes are not among them, so are never read."""

from enum import StrEnum

from bookstore.core.errors import Refusal
from bookstore.core.tables.columns import Field
from bookstore.core.tables.table import Table

FIELDS = (
    Field("book_id"),
    Field("goodreads_id"),
    Field("title"),
    Field("authors", ["author"]),
    Field("year", ["original publication year"]),
    Field("isbn13", ["isbn", "isbns", "isbn/uid"], repeats=True),
    Field("rating", ["my rating", "star rating", "stars"]),
    Field("rated_at", ["date read", "last date read"]),
    Field("status", ["read status", "shelf"]),
    Field("status_at"),
    Field("date_added", ["entry date"]),
    # Goodreads
    Field("exclusive_shelf"),
    Field("bookshelves"),
    # StoryGraph
    Field("dates_read"),
    # LibraryThing
    Field("primary_author"),
    Field("collections"),
    Field("date_started"),
    Field("media"),
)


class Site(StrEnum):
    GOODREADS = "Goodreads"
    STORYGRAPH = "StoryGraph"
    LIBRARYTHING = "LibraryThing"
    GRUNDY = "Grundy"


def site_of(table: Table) -> Site:
    """It decides what "Book Id" means: each site numbers books in its own way."""
    has = table.columns.keys()
    names_books = has & {"title", "book_id", "isbn13"}
    if not names_books or not has & {"rating", "status", "exclusive_shelf", "collections"}:
        missing = "a rating or a shelf" if names_books else "a title"
        raise Refusal(
            "This is not an export from Goodreads, StoryGraph, LibraryThing or this shop: "
            f"it has no column for {missing}."
        )
    if has & {"primary_author", "collections"}:
        return Site.LIBRARYTHING
    if has & {"exclusive_shelf", "bookshelves"}:
        return Site.GOODREADS
    return Site.STORYGRAPH if "dates_read" in has else Site.GRUNDY
