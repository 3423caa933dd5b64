"""Finding a book by any of its ids, by ISBN or by SKU. Hidden books are found too."""

from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import QuerySet

from bookstore.catalog.isbn import BadIsbn, isbn13_or_none, to_isbn13
from bookstore.catalog.models import BookIdentifier, Edition
from bookstore.core.batches import batched
from bookstore.core.prepared import prepared_filter


class BookRef(NamedTuple):
    """What a row or a request calls a book. Of several names, the first that is known counts."""

    book_id: str = ""
    isbn: str = ""
    sku: str = ""
    goodreads_id: str = ""

    def spelling(self) -> str:
        """One text for all the ways of writing this reference, whatever the catalogue holds."""
        return self.book_id or isbn13_or_none(self.isbn) or self.sku or self.goodreads_id

    def why_unknown(self) -> str:
        try:
            isbn = self.isbn and to_isbn13(self.isbn)
        except BadIsbn as error:
            return str(error)
        labels = ("id", "ISBN", "SKU", "Goodreads id")
        given = zip(labels, self._replace(isbn=isbn), strict=True)
        names = " or ".join(f"{label} “{value[:100]}”" for label, value in given if value)
        return f"No book has the {names}." if names else "No book id, ISBN or SKU is given."


def find_books(refs: Iterable[BookRef]) -> dict[BookRef, int]:
    """The primary key of each book that is known, in a few queries however many are asked for."""
    wanted = set(refs)
    isbns = {ref.isbn: isbn13_or_none(ref.isbn) or "" for ref in wanted if ref.isbn}
    by_id = books_by_identifier(ref.book_id for ref in wanted)
    by_isbn = books_by_code("isbn", isbns.values())
    by_sku = books_by_code("sku", (ref.sku for ref in wanted))
    by_goodreads = books_by_identifier(
        (ref.goodreads_id for ref in wanted), BookIdentifier.Scheme.GOODREADS
    )
    return {
        ref: pk
        for ref in wanted
        if (
            pk := by_id.get(ref.book_id)
            or by_isbn.get(isbns.get(ref.isbn, ""))
            or by_sku.get(ref.sku)
            or by_goodreads.get(ref.goodreads_id)
        )
    }


def find_books_named(names: Iterable[str]) -> dict[str, int]:
    """For names that may each be a book id, an ISBN or a SKU, tried in that order."""
    found = find_books(BookRef(name, name, name) for name in names)
    return {ref.book_id: pk for ref, pk in found.items()}


_by_book_id = prepared_filter(
    BookIdentifier.objects.filter(scheme=BookIdentifier.Scheme.BOOK_ID).values_list("book"), "value"
)


def find_book(name: str) -> int | None:
    """By book id, ISBN or SKU. A book id takes one query."""
    if "\x00" in name:
        return None
    rows = _by_book_id(name)
    return rows[0][0] if rows else next(iter(find_books([BookRef("", name, name)]).values()), None)


def books_by_identifier(
    values: Iterable[str], scheme: str = BookIdentifier.Scheme.BOOK_ID
) -> dict[str, int]:
    return _books_by(BookIdentifier.objects.filter(scheme=scheme), "value", values)


def books_by_code(field: str, values: Iterable[str]) -> dict[str, int]:
    """`field` is "isbn", for values of 13 digits, or "sku"."""
    return _books_by(Edition.objects.order_by(), field, values)


def _books_by(
    rows: QuerySet[BookIdentifier] | QuerySet[Edition], field: str, values: Iterable[str]
) -> dict[str, int]:
    found: dict[str, int] = {}
    # PostgreSQL cannot even be asked about a NUL.
    for batch in batched({value for value in values if value and "\x00" not in value}):
        found.update(rows.filter(**{f"{field}__in": batch}).values_list(field, "book_id"))
    return found
