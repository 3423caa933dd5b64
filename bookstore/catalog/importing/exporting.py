"""The catalogue as a table, one row an edition, that imports back unchanged."""

from collections.abc import Iterator
from typing import Any

from bookstore.catalog.importing.drafts import BLANK_EDITION, BookDraft, load_drafts
from bookstore.catalog.importing.genres import split_genres
from bookstore.catalog.models import Book, BookIdentifier
from bookstore.catalog.people import AuthorColumn
from bookstore.core.batches import batched
from bookstore.core.tables.cells import Code
from bookstore.core.tables.lists import join_list, split_phrases, split_words

HEADER = [
    *("book_id", "isbn", "sku", "title", "authors", "genres", "keywords", "description"),
    *("series", "volume", "last_volume", "year", "language"),
    *("format", "publisher", "pages", "price", "quantity", "published_on", "received_on"),
    *("cover_url", "hidden", "goodreads_id", "reader_tags", "audience", "product_url"),
    "other_titles",
]


def catalogue_rows() -> Iterator[list[Any]]:
    goodreads = BookIdentifier.objects.filter(scheme=BookIdentifier.Scheme.GOODREADS)
    goodreads_ids = dict(goodreads.order_by("-pk").values_list("book_id", "value"))
    for batch in batched(list(Book.objects.order_by("pk").values_list("pk", flat=True))):
        for pk, book in load_drafts(batch).items():
            cells = _book_cells(book) | {"goodreads_id": goodreads_ids.get(pk)}
            for edition in [edition.stored for edition in book.editions] or [BLANK_EDITION]:
                isbn = edition["isbn"]
                # The hyphen keeps a spreadsheet from rounding it.
                codes = {
                    "isbn": isbn and f"{isbn[:3]}-{isbn[3:]}",
                    "sku": Code(edition["sku"] or ""),
                }
                row = cells | edition | codes
                yield [row[heading] for heading in HEADER]


def _book_cells(book: BookDraft) -> dict[str, Any]:
    return book.stored | {
        "book_id": Code(book["public_id"]),
        "title": Code(book["title"]),  # Such as 11/22/63.
        "authors": join_list(book["authors"], AuthorColumn().split),
        "genres": join_list(book["genres"], split_genres),
        "keywords": join_list(book["keywords"], split_words),
        "other_titles": join_list(book["other_titles"], split_phrases),
        "reader_tags": join_list(book["tags"], split_words),
        "volume": _plain(book["volume"]),
        "last_volume": _plain(book["last_volume"]),
        "hidden": "yes" if book["hidden"] else "no",
    }


def _plain(volume: float | None) -> float | None:
    return int(volume) if volume is not None and volume.is_integer() else volume
