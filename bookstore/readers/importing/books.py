"""The books that the rows of a file name."""

from collections.abc import Iterable
from operator import itemgetter
from typing import Any

from bookstore.catalog.isbn import isbn13_or_none
from bookstore.catalog.lookup import BookRef, find_books, find_books_named
from bookstore.core.errors import Refusal
from bookstore.core.tables.cells import clean
from bookstore.core.tables.codes import read_code
from bookstore.core.tables.table import Table

MOST_REMEMBERED = 300_000


class NamedBooks:
    """Looks each distinct name up once. `key(cells)` is a row's raw cells that name its book."""

    def __init__(self, table: Table) -> None:
        self._columns = [(f, index) for f in BookRef._fields for index in table.columns.get(f, ())]
        self.key = itemgetter(*(index for _, index in self._columns))
        self.found: dict[Any, tuple[int, str]] = {}  # The book, and `BookRef.spelling`.
        self.causes: dict[Any, str] = {}

    def look_up(self, keys: Iterable[Any]) -> None:
        if len(self.found) + len(self.causes) > MOST_REMEMBERED:
            self.found.clear()
            self.causes.clear()
        refs = {}
        for key in set(keys).difference(self.found, self.causes):
            try:
                refs[key] = self._ref(key if isinstance(key, tuple) else (key,))
            except Refusal as refusal:
                self.causes[key] = str(refusal)
        books = find_books(refs.values())
        # A till has one column for whatever was scanned. A short number is never taken for one.
        codes = {ref: ref.spelling() for ref in refs.values() if ref not in books}
        scanned = find_books_named(code for code in codes.values() if len(code) >= 10)
        for key, ref in refs.items():
            if book := books.get(ref) or scanned.get(codes[ref]):
                self.found[key] = book, ref.spelling()
            else:
                self.causes[key] = ref.why_unknown()

    def _ref(self, cells: tuple[str, ...]) -> BookRef:
        names: dict[str, str] = {}
        for (field, _), cell in zip(self._columns, cells, strict=True):
            text = clean(cell)
            if field != "isbn":
                names[field] = read_code(text, "SKU" if field == "sku" else "book id")
            elif text and not isbn13_or_none(names.get("isbn", "")):
                names["isbn"] = text
        return BookRef(**names)
