"""The books that the rows of a file name."""

from collections.abc import Iterable
from functools import lru_cache
from operator import itemgetter
from typing import Any

from stdnum import ean

from bookstore.catalog.isbn import isbn13_or_none
from bookstore.catalog.lookup import BookRef, find_books, find_books_named
from bookstore.catalog.models import Book
from bookstore.catalog.titles import title_key
from bookstore.core.errors import Refusal
from bookstore.core.tables.cells import clean, read_code
from bookstore.core.tables.table import Table

MOST_REMEMBERED = 300_000


class NamedBooks:
    """Looks each distinct name up once. `key(cells)` is a row's raw cells that name its book."""

    def __init__(self, table: Table) -> None:
        self._columns = [(f, index) for f in BookRef._fields for index in table.columns.get(f, ())]
        self._table = table
        # An export whose lines all lack codes has no such column.
        self.key = (
            itemgetter(*(index for _, index in self._columns))
            if self._columns
            else lambda cells: ()
        )
        self.found: dict[Any, tuple[int, str]] = {}  # The book, and `BookRef.spelling`.
        self.seen: set[int] = set()  # Every book that was found.
        self._unknown: dict[Any, BookRef | str] = {}  # Or why its cells could not be read.
        self._is_titled = lru_cache(maxsize=10_000)(_is_titled)

    def look_up(self, keys: Iterable[Any]) -> None:
        if len(self.found) + len(self._unknown) > MOST_REMEMBERED:
            self.found.clear()
            self._unknown.clear()
        refs = {}
        for key in set(keys).difference(self.found, self._unknown):
            try:
                refs[key] = self._ref(key if isinstance(key, tuple) else (key,))
            except Refusal as refusal:
                self._unknown[key] = str(refusal)
        books = find_books(refs.values())
        # A till has one column for whatever was scanned. A short number is never taken for one.
        codes = {ref: ref.spelling() for ref in refs.values() if ref not in books}
        scanned = find_books_named(code for code in codes.values() if len(code) >= 10)
        for key, ref in refs.items():
            if book := books.get(ref) or scanned.get(codes[ref]):
                self.found[key] = book, ref.spelling()
                self.seen.add(book)
            else:
                self._unknown[key] = ref

    def may_be_a_book(self, key: Any, title: str) -> bool:
        """For a key that was not found. Otherwise it is a bag, a card or a coffee."""
        ref = self._unknown[key]
        if isinstance(ref, str) or any(map(isbn13_or_none, (ref.isbn, ref.sku))):
            return True
        if ref.isbn and not _is_other_goods(ref.isbn):  # A mistyped ISBN, perhaps.
            return True
        return self._is_titled(title) if title else not any(map(_is_other_goods, ref))

    def why_unknown(self, key: Any) -> str:
        ref = self._unknown[key]
        filled = [] if isinstance(ref, str) else [f for f in ref._fields if getattr(ref, f)]
        fields = filled or BookRef._fields
        headings = ", ".join(f"“{h}”" for h in map(self._table.heading_of, fields) if h)
        return (
            f"{f'Column {headings}: ' if headings else ''}"
            f"{ref if isinstance(ref, str) else ref.why_unknown()} "
            "Correct the cell, or import that book first."
        )

    def _ref(self, cells: tuple[str, ...]) -> BookRef:
        names: dict[str, str] = {}
        for (field, _), cell in zip(self._columns, cells, strict=True):
            text = clean(cell)
            if field != "isbn":
                names[field] = read_code(text, "SKU" if field == "sku" else "book id")
            elif text and not isbn13_or_none(names.get("isbn", "")):
                names["isbn"] = text
        return BookRef(**names)


def _is_other_goods(code: str) -> bool:
    return len(code) in (12, 13) and not code.startswith(("978", "979")) and ean.is_valid(code)


def _is_titled(name: str) -> bool:
    """Web shops name a line "Title - Variant"."""
    keys = [title_key(text[:255]) for text in (name, name.rpartition(" - ")[0]) if text]
    return Book.objects.filter(title_key__in=keys).exists()
