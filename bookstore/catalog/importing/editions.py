"""Which edition a row is about, and what it changes there."""

from collections.abc import Collection, Iterator
from itertools import islice
from typing import Any

from bookstore.catalog.importing.drafts import BLANK_EDITION, BookDraft, EditionDraft
from bookstore.catalog.importing.records import EDITION_DETAILS, BadRecord, BookRecord

MOST_SEARCHED = 16  # A book with more editions gets an index of them.
_State = tuple[bool, bool]  # Whether an edition has a code, and whether a row has named it.
_BARE_UNNAMED, _BARE_NAMED, _CODED_UNNAMED = (False, False), (False, True), (True, False)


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
    _fill(book, edition, details)
    for isbn in record.other_isbns:
        other = _having(book, "isbn", isbn) or _add(book)
        other["isbn"] = isbn
        if other.pk is None and other.given is None and record.quantity is not None:
            other["quantity"] = 0  # The row's copies are counted once, under its first ISBN.
        _fill(book, other, {})
    return edition


def _by_code(record: BookRecord, book: BookDraft, details: dict[str, Any]) -> EditionDraft:
    by_sku, by_isbn = _having(book, "sku", record.sku), _having(book, "isbn", record.isbn)
    if by_sku and not by_isbn and record.isbn and by_sku["isbn"] and by_sku.given is not None:
        raise BadRecord("sku", f"An earlier row gives the SKU {record.sku} to another ISBN.")
    # New and second-hand copies share an ISBN and have a SKU each. The first keeps the ISBN.
    edition = by_sku or (None if by_isbn and record.sku and by_isbn["sku"] else by_isbn)
    if edition is None:
        edition = next(_fitting(book, details, _BARE_UNNAMED), None) or _add(book)
    if record.sku:
        edition["sku"] = record.sku
    if record.isbn and not by_isbn:
        edition["isbn"] = record.isbn
    return edition


def _by_details(book: BookDraft, details: dict[str, Any]) -> EditionDraft:
    rarest = min((_candidates(book, *detail) for detail in details.items()), key=len)
    same = [e for e in rarest if not e.has_code and all(e[n] == v for n, v in details.items())]
    if same:
        return min(same, key=lambda edition: edition.given is not None)
    if unnamed := next(_fitting(book, details, _BARE_UNNAMED), None):
        return unnamed
    coded = list(islice(_fitting(book, details, _CODED_UNNAMED), 2))
    if not coded or any(_fitting(book, details, _BARE_NAMED)):
        return _add(book)
    if len(coded) > 1:
        raise BadRecord("isbn", "This book has several editions. Give the ISBN or SKU of this one.")
    return coded[0]


def _fitting(book: BookDraft, details: dict[str, Any], state: _State) -> Iterator[EditionDraft]:
    wanted = details.get("format", "").casefold()
    for edition in _candidates(book, "state", state):
        if _state(edition) == state and (
            not wanted or edition["format"].casefold() in ("", wanted)
        ):
            yield edition


def _having(book: BookDraft, code: str, value: str) -> EditionDraft | None:
    editions = _candidates(book, code, value) if value else ()
    return next((edition for edition in editions if edition[code] == value), None)


def _candidates(book: BookDraft, name: str, value: Any) -> Collection[EditionDraft]:
    """The editions that have this value, and perhaps others."""
    if len(book.editions) <= MOST_SEARCHED:
        return book.editions
    if not book.edition_index:
        for edition in book.editions:
            _index(book, edition)
    return book.edition_index.get((name, value), {})


def _index(book: BookDraft, edition: EditionDraft) -> None:
    for state in (_BARE_UNNAMED, _CODED_UNNAMED, _BARE_NAMED):
        book.edition_index.get(("state", state), {}).pop(edition, None)
    for key in [*(edition.stored | edition.changes).items(), ("state", _state(edition))]:
        book.edition_index.setdefault(key, {})[edition] = None


def _state(edition: EditionDraft) -> _State:
    return edition.has_code, edition.given is not None


def _add(book: BookDraft) -> EditionDraft:
    book.editions.append(edition := EditionDraft(BLANK_EDITION))
    return edition


def _fill(book: BookDraft, edition: EditionDraft, details: dict[str, Any]) -> None:
    """The first row to give a detail stands, but copies in any row mean that it is in stock."""
    given = edition.given = edition.given or set()
    for name, value in details.items():
        if name not in given or (name == "quantity" and value > edition[name]):
            edition[name] = value
    given.update(details)
    if book.edition_index:
        _index(book, edition)
