"""Stock lists."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import islice

from bookstore.catalog.importing.drafts import BLANK_EDITION, BookDraft, EditionDraft, load_drafts
from bookstore.catalog.importing.records import BookRecord
from bookstore.catalog.models import Book
from bookstore.core.tables.table import Table

LONGEST_LABEL = 120


def take_labels_for_titles(table: Table) -> None:
    """A till's "Description" is the name of the item, and must not replace the book's blurb."""
    columns = table.columns
    if (
        "title" in columns
        or "description" not in columns
        or not {"quantity", "price"} & set(columns)
    ):
        return
    if "description" in table.options.mapping.values():
        return
    texts = [text for text in islice(table.values("description"), 200) if text]
    prose = sum(len(text) > LONGEST_LABEL or text.endswith((".", ">", "…")) for text in texts)
    if prose < len(texts) / 4:
        columns["title"] = columns.pop("description")


def note_availability(record: BookRecord, book: BookDraft, edition: EditionDraft | None) -> None:
    """For a row that counts no copies. Being available leaves the shop's own count alone."""
    if record.withdrawn and not book.editions:
        book.editions.append(EditionDraft(BLANK_EDITION))
    for each in [edition] if edition else book.editions:
        if "quantity" in (each.given or ()):
            continue
        if record.withdrawn:
            each["quantity"] = 0
        elif record.available and each["quantity"] == 0:
            each["quantity"] = None


class StockTake:
    """For a file that is the whole stock: the editions that no row names have no copies."""

    def __init__(self, *, has_quantities: bool) -> None:
        self._has_quantities = has_quantities
        self._books: set[int | None] = set()
        self._editions: set[int | None] = set()

    def note(self, named: Iterable[BookDraft]) -> None:
        """If the file has no quantities, being listed puts an edition back in stock."""
        for book in named:
            self._books.add(book.pk)
            # A row that gives only a title or an id speaks for all of the book's editions.
            for edition in [e for e in book.editions if e.given is not None] or book.editions:
                self._editions.add(edition.pk)
                if not self._has_quantities and edition["quantity"] == 0:
                    edition["quantity"] = None

    def absent(self, *, spared: Collection[int]) -> dict[int, list[int | None]]:
        """The editions that sell out, by book. Ask before the file's own are added."""
        absent: dict[int, list[int | None]] = defaultdict(list)
        in_stock = Book.objects.filter(in_stock=True).values_list(
            "pk", "editions", "editions__quantity"
        )
        for book, edition, quantity in in_stock.iterator():
            is_listed = edition in self._editions if edition else book in self._books
            if quantity != 0 and not is_listed and book not in spared:
                absent[book].append(edition)
        return absent


def sold_out(books: Iterable[int], absent: Mapping[int, list[int | None]]) -> list[BookDraft]:
    drafts = load_drafts(books)
    for pk, book in drafts.items():
        if not book.editions:  # A book with no edition at all counts as available.
            book.editions.append(EditionDraft(BLANK_EDITION))
        for edition in book.editions:
            if edition.pk in absent[pk]:
                edition["quantity"] = 0
    return list(drafts.values())
