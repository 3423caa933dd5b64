"""Whom a row is about, and what must not be shown or kept of them."""

import re
from collections.abc import Callable

from bookstore.core.errors import Refusal
from bookstore.core.importing.importer import Concealer
from bookstore.core.tables.cells import clean, read_code
from bookstore.core.tables.columns import heading_key
from bookstore.core.tables.grid import Cells
from bookstore.core.tables.table import Table
from bookstore.readers.bulk.participants import id_problem
from bookstore.readers.emails import ADDRESS, EMAIL_ID, EmailIds
from bookstore.readers.importing.formats.shopify import only_shelf_notes

_PERSONAL = re.compile(
    "name|address|street|city|zip|postcode|postal|phone|mobile|billing|shipping|company|note|birth"
    "|pansuffix"
)


def read_id(cell: str, what: str) -> str:
    text = read_code(" ".join(clean(cell).split()), what)
    if problem := id_problem(text, what):
        raise Refusal(problem)
    return text


class Customers:
    def __init__(self, table: Table) -> None:
        self._table = table
        self.emails = EmailIds()
        self._keeps_addresses = False
        # An address is a reader's id only where the shop says so in as many words.
        self._ids_are_own = (
            heading_key(table.heading_of("user_id")) == "userid"
            or "user_id" in table.options.mapping.values()
        )

    def by_id(self, cell: str) -> str:
        hidden = "@" in cell and not self._ids_are_own and self.by_email(cell)
        self._keeps_addresses |= self._ids_are_own and _is_address(cell)
        return hidden or read_id(cell, "reader's id")

    def notes(self) -> list[str]:
        heading = self._table.heading_of("user_id")
        note = (
            f"The column “{heading}” has e-mail addresses. As your own ids for readers, they show "
            "in the API and in exports. To keep them private, set that column to email instead."
        )
        return [note] if self._keeps_addresses else []

    def by_email(self, cell: str) -> str:
        """Blank if the cell holds no address, as when it says "none"."""
        text = clean(cell)
        if found := ADDRESS.search(text):
            return self.emails.id_for(found[0])
        return text if EMAIL_ID.fullmatch(text) else ""


def conceal(table: Table, columns_are_settled: bool) -> Concealer | None:
    """Gives rows that import as the table's own do, with ids in place of e-mail addresses.

    Once nobody will choose another column, unused names, addresses and phone numbers go too.
    """
    customers = Customers(table)
    hide = customers.emails.hide
    used = {index for indexes in table.columns.values() for index in indexes}
    readers: list[Callable[[str], str]] = [
        (lambda cell: "")
        if columns_are_settled and index not in used and _PERSONAL.search(heading_key(heading))
        else hide
        for index, heading in enumerate(table.headings)
    ]
    for index in table.columns.get("cart_attributes", ()):
        readers[index] = only_shelf_notes
    if set(readers) <= {hide} and not table.may_hold("@"):
        return None
    for index in table.columns.get("email", ()):
        readers[index] = customers.by_email
    for index in table.columns.get("user_id", ()):
        readers[index] = lambda cell: customers.by_id(cell) if _is_address(cell) else cell

    def concealed(cells: Cells) -> Cells:
        if any(cells[len(readers) :]):  # Its cells have slipped, so any could be personal.
            return ["?" if columns_are_settled else hide(cell) for cell in cells]
        return [cell and read(cell) for read, cell in zip(readers, cells, strict=False)]

    return concealed


def _is_address(cell: str) -> bool:
    return "@" in cell and len(cell) <= 100 and bool(ADDRESS.search(cell))
