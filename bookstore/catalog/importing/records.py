"""What goes into the bulk upsert of books, and what comes out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from typing import Literal, NamedTuple

from bookstore.catalog.isbn import BadIsbn, to_isbn13
from bookstore.core.errors import Refusal

EDITION_DETAILS = (
    *("format", "publisher", "pages", "price", "quantity", "published_on", "received_on"),
)
_LONGEST = {
    **dict.fromkeys(["book_id", "goodreads_id", "sku", "format", "keywords", "tags"], 100),
    **dict.fromkeys(["authors", "genres", "series", "publisher"], 255),
    **dict.fromkeys(["title", "cover_url"], 500),
    "language": 35,
    "description": 100_000,
}
_MOST_IN_A_LIST = 200
_RANGES = {
    "volume": (0, 100_000),
    "last_volume": (0, 100_000),
    "year": (-5000, 2200),
    "printed_in": (-5000, 2200),
    "pages": (1, 1_000_000),
    "price": (0, 999_999_999),
    "quantity": (0, 1_000_000_000),
}


@dataclass(slots=True, kw_only=True)
class BookRecord:
    """A book and one edition of it. Whatever is blank or None stays as it is stored."""

    book_id: str = ""
    goodreads_id: str = ""
    title: str = ""  # May end in its series, as in "Mort (Discworld, #4)".
    authors: Sequence[str] = ()
    genres: Sequence[str] = ()  # Names, slugs or BISAC subjects.
    keywords: Sequence[str] = ()
    tags: Sequence[str] = ()
    description: str = ""  # Text or HTML; it will be sanitised.
    series: str = ""
    volume: float | None = None
    last_volume: float | None = None
    year: int | None = None
    language: str = ""
    cover_url: str = ""
    hidden: bool | None = None

    isbn: str = ""
    other_isbns: Sequence[str] = ()  # Further editions, of which nothing more is known.
    sku: str = ""
    format: str = ""
    publisher: str = ""
    pages: int | None = None
    price: Decimal | None = None
    quantity: int | None = None
    published_on: date | None = None
    received_on: date | None = None
    printed_in: int | None = None  # Stands in for `year`, for a book that has none.


Result = Literal["added", "changed", "unchanged", "refused"]  # Added: a book or an edition.


class Outcome(NamedTuple):
    result: Result
    pk: int | None = None
    book_id: str = ""
    error: str = ""
    field: str = ""  # The one that the error is about.


class BadRecord(Refusal):
    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


def checked(record: BookRecord) -> BookRecord:
    """A copy in the form in which values are stored, or a BadRecord."""
    for field, longest in _LONGEST.items():
        if value := getattr(record, field):
            _check_texts(field, [value] if isinstance(value, str) else value, longest)
    for field, (low, high) in _RANGES.items():
        value = getattr(record, field)
        if value is not None and not low <= float(value) <= high:
            raise BadRecord(field, f"The {_spoken(field)} must be from {low} to {high}: {value}.")
    if record.last_volume is not None and (
        record.volume is None or record.last_volume <= record.volume
    ):
        raise BadRecord("last_volume", "A box set's last volume must come after its first.")
    if record.cover_url and not record.cover_url.lower().startswith(("https://", "http://")):
        raise BadRecord("cover_url", "A cover's address must start with https:// or http://.")
    try:
        isbns = list(
            dict.fromkeys(map(to_isbn13, filter(None, [record.isbn, *record.other_isbns])))
        )
    except BadIsbn as error:
        raise BadRecord("isbn", str(error)) from None
    return replace(
        record,
        title=record.title.strip(),
        authors=[name for name in map(str.strip, record.authors) if name],
        isbn=isbns[0] if isbns else "",
        other_isbns=isbns[1:],
        price=None if record.price is None else round(record.price, 2),
    )


def _check_texts(field: str, texts: Sequence[str], longest: int) -> None:
    if len(texts) > _MOST_IN_A_LIST:
        raise BadRecord(field, f"There are more than {_MOST_IN_A_LIST} {field}.")
    for text in texts:
        if len(text) > longest:
            raise BadRecord(
                field,
                f"{_spoken(field).capitalize()}: “{text[:30]}…” is over {longest:,} characters.",
            )
        if "\x00" in text:
            raise BadRecord(field, f"There is a NUL character in the {_spoken(field)}.")


def _spoken(field: str) -> str:
    return field.replace("_", " ")
