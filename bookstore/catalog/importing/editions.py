"""Which edition a row is about, and what it changes there."""

from typing import Any

from bookstore.catalog.importing.drafts import BLANK_EDITION, BookDraft, EditionDraft
from bookstore.catalog.importing.records import EDITION_DETAILS, BadRecord, BookRecord


def place_edition(record: BookRecord, book: BookDraft) -> EditionDraft | None:
    """Gives the row's details to its edition, if it has any. A BadRecord changes nothing."""
    details = {
        name: value
        for name in EDITION_DETAILS
        if (value := getattr(record, name)) not in (None, "")
    }
    if record.isbn or record.sku:
        edition = _by_code(record, book, details)
    elif details:
        edition = _by_details(book, details)
    else:
        return None
    _fill(edition, details)
    for isbn in record.other_isbns:
        other = _having(book, "isbn", isbn) or _add(book)
        other["isbn"] = isbn
        if other.pk is None and other.given is None and record.quantity is not None:
            other["quantity"] = 0  # The row's copies are counted once, under its first ISBN.
        _fill(other, {})
    return edition


def _by_code(record: BookRecord, book: BookDraft, details: dict[str, Any]) -> EditionDraft:
    by_sku, by_isbn = _having(book, "sku", record.sku), _having(book, "isbn", record.isbn)
    if by_sku and not by_isbn and record.isbn and by_sku["isbn"] and by_sku.given is not None:
        raise BadRecord("sku", f"An earlier row gives the SKU {record.sku} to another ISBN.")
    # New and second-hand copies share an ISBN and have a SKU each. The first keeps the ISBN.
    edition = by_sku or (None if by_isbn and record.sku and by_isbn["sku"] else by_isbn)
    if edition is None:
        bare = (e for e in _fitting(book, details) if not e.has_code and e.given is None)
        edition = next(bare, None) or _add(book)
    if record.sku:
        edition["sku"] = record.sku
    if record.isbn and not by_isbn:
        edition["isbn"] = record.isbn
    return edition


def _by_details(book: BookDraft, details: dict[str, Any]) -> EditionDraft:
    fitting = _fitting(book, details)
    bare = [edition for edition in fitting if not edition.has_code]
    same = [e for e in bare if all(e[name] == value for name, value in details.items())]
    if same:
        return min(same, key=lambda edition: edition.given is not None)
    if unnamed := [edition for edition in bare if edition.given is None]:
        return unnamed[0]
    if bare or not (coded := [edition for edition in fitting if edition.given is None]):
        return _add(book)
    if len(coded) > 1:
        raise BadRecord("isbn", "This book has several editions. Give the ISBN or SKU of this one.")
    return coded[0]


def _fitting(book: BookDraft, details: dict[str, Any]) -> list[EditionDraft]:
    wanted = details.get("format", "").casefold()
    return [e for e in book.editions if not wanted or e["format"].casefold() in ("", wanted)]


def _having(book: BookDraft, code: str, value: str) -> EditionDraft | None:
    return next((e for e in book.editions if e[code] == value), None) if value else None


def _add(book: BookDraft) -> EditionDraft:
    book.editions.append(EditionDraft(BLANK_EDITION))
    return book.editions[-1]


def _fill(edition: EditionDraft, details: dict[str, Any]) -> None:
    """The first row to give a detail stands, but copies in any row mean that it is in stock."""
    given = edition.given = edition.given or set()
    for name, value in details.items():
        if name not in given or (name == "quantity" and value > edition[name]):
            edition[name] = value
    given.update(details)
