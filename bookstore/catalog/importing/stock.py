"""Stock lists."""

from collections.abc import Collection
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


def mark_absent(
    named: list[BookDraft], *, spared: Collection[int], has_quantities: bool
) -> tuple[list[BookDraft], int]:
    """Sets the editions that no row names to no copies, apart from those of the spared books.

    Returns the books beyond `named` that this changes, and the number of editions that sold out.
    """
    in_stock = set(Book.objects.filter(in_stock=True).values_list("pk", flat=True))
    absent = list(load_drafts(in_stock.difference(spared, (book.pk for book in named))).values())
    for book in absent:
        if not book.editions:  # A book with no edition at all counts as available.
            book.editions.append(EditionDraft(BLANK_EDITION))
    sold_out = [edition for book in absent for edition in book.editions]
    for book in named:
        # A row that gives only a title or an id speaks for all of the book's editions.
        listed = [e for e in book.editions if e.given is not None] or book.editions
        if book.pk not in spared:
            sold_out += [edition for edition in book.editions if edition not in listed]
        for edition in listed:
            if not has_quantities and edition["quantity"] == 0:
                edition["quantity"] = None
    sold_out = [edition for edition in sold_out if edition["quantity"] != 0]
    for edition in sold_out:
        edition["quantity"] = 0
    return absent, len(sold_out)
