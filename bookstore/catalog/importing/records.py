"""What goes into the bulk upsert of books, and what comes out."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from typing import Literal, NamedTuple

from bookstore.catalog.audiences import AudienceSource, audience_of_subjects
from bookstore.catalog.isbn import BadIsbn, to_isbn13
from bookstore.core.errors import Refusal

EDITION_DETAILS = (
    *("format", "publisher", "pages", "price", "quantity", "published_on", "received_on"),
    "product_url",
)
LONGEST = {
    **dict.fromkeys(["book_id", "goodreads_id", "sku", "format", "keywords", "tags"], 100),
    **dict.fromkeys(["authors", "genres", "series", "publisher"], 255),
    **dict.fromkeys(["title", "other_titles", "cover_url", "product_url"], 500),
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
    other_titles: Sequence[str] = ()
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
    audience: str = ""
    audience_source: str = AudienceSource.FILE.value
    cover_url: str = ""
    hidden: bool | None = None
    product: str = ""  # Rows of one file that share it are editions of one book. It is not stored.

    isbn: str = ""
    other_isbns: Sequence[str] = ()  # Further editions, of which nothing more is known.
    sku: str = ""
    format: str = ""
    publisher: str = ""
    pages: int | None = None
    price: Decimal | None = None
    quantity: int | None = None
    available: bool = False  # In stock, in a number that the row does not give.
    withdrawn: bool = False  # No longer sold or lent. Such a row never adds a book.
    published_on: date | None = None
    received_on: date | None = None
    product_url: str = ""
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


def revised(record: BookRecord, later: BookRecord) -> BookRecord:
    """What a feed says of one product after a second record about it."""
    blank = BookRecord()
    changes = {
        name: value
        for name in BookRecord.__slots__
        if (value := getattr(later, name)) not in (getattr(blank, name), [])
    }
    if later.audience:
        changes["audience_source"] = later.audience_source
    if changes.keys() & {"quantity", "available", "withdrawn"}:
        changes = {"quantity": None, "available": False} | changes
    changes.setdefault("withdrawn", False)
    return replace(record, **changes)


def checked(record: BookRecord, warn: Callable[[str], None] | None = None) -> BookRecord:
    """A copy in the form in which values are stored, or a BadRecord.

    With `warn`, a bad value that the record can do without is reported to it and left out.
    """
    try:
        isbns = list(
            dict.fromkeys(map(to_isbn13, filter(None, [record.isbn, *record.other_isbns])))
        )
    except BadIsbn as error:
        raise BadRecord("isbn", str(error)) from None
    record = replace(
        record,
        title=record.title.strip(),
        authors=[name for name in map(str.strip, record.authors) if name],
        isbn=isbns[0] if isbns else "",
        other_isbns=isbns[1:],
    )
    for field, fault, remainder in _faults(record):
        if warn is None or is_needed(field, isbn=record.isbn, book_id=record.book_id):
            raise BadRecord(field, fault)
        lost = "the rest" if fault.startswith("There are more") else "it"
        warn(f"{fault} The row was imported without {lost}.")
        setattr(record, field, remainder)
    if record.price is not None:
        record.price = round(record.price, 2)
    if not record.audience and (audience := audience_of_subjects(record.genres)):
        record.audience, record.audience_source = audience, AudienceSource.SUBJECTS.value
    return record


def is_needed(field: str, *, isbn: str, book_id: str) -> bool:
    """Whether a row without this value would be taken for another book or edition."""
    return field in ("title", "book_id") or (field == "sku" and not (isbn or book_id))


def _faults(record: BookRecord) -> Iterator[tuple[str, str, object]]:
    """Each field that is wrong, the cause, and what could be kept of it."""
    for field, longest in LONGEST.items():
        if not (value := getattr(record, field)):
            continue
        if isinstance(value, str):
            if fault := _fault_in_text(field, value, longest):
                yield field, fault, ""
            continue
        if len(value) > _MOST_IN_A_LIST:
            value = value[:_MOST_IN_A_LIST]
            yield field, f"There are more than {_MOST_IN_A_LIST} {field}.", value
        for text in value:
            if fault := _fault_in_text(field, text, longest):
                yield field, fault, [each for each in getattr(record, field) if each != text]
    for field, (low, high) in _RANGES.items():
        value = getattr(record, field)
        if value is not None and not low <= float(value) <= high:
            yield field, f"The {_spoken(field)} must be from {low} to {high}: {value}.", None
    if record.last_volume is not None and (
        record.volume is None or record.last_volume <= record.volume
    ):
        yield "last_volume", "A box set's last volume must come after its first.", None
    for field, name in [("cover_url", "cover"), ("product_url", "product page")]:
        address = getattr(record, field)
        if address and not address[:8].lower().startswith(("https://", "http://")):
            yield field, f"A {name}'s address must start with https:// or http://.", ""


def _fault_in_text(field: str, text: str, longest: int) -> str:
    if len(text) > longest:
        return f"{_spoken(field).capitalize()}: “{text[:30]}…” is over {longest:,} characters."
    return f"There is a NUL character in the {_spoken(field)}." if "\x00" in text else ""


def _spoken(field: str) -> str:
    return field.replace("_", " ")
