"""Koha's circulation: a saved report on `statistics`, `issues` or `old_issues`.

Its headings are the database's own column names.
"""

from bookstore.catalog.isbn import isbn13_or_none, split_isbns
from bookstore.core.importing.formats import Remarks, Rows
from bookstore.core.tables.table import Table
from bookstore.core.text import fold
from bookstore.readers.importing.formats import Export, headed

FIELDS = headed(
    user_id="borrowernumber, cardnumber",
    book_id="biblionumber",
    isbn="",
    sku="barcode",
    title="",
    date="issuedate, datetime",
    kind="type",
    rating="",
)
_LOANS = {"", "issue", "onsite checkout"}  # The other two tables hold only loans, and no type.


def _rows(table: Table, remarks: Remarks) -> Rows:
    for line, row in table.records():
        if fold(row["kind"]) not in _LOANS:
            remarks.skip("neither a sale nor a new loan", row["kind"])
            continue
        isbn = next(filter(None, map(isbn13_or_none, split_isbns(row["isbn"]))), "")
        yield line, {**row, "isbn": isbn, "kind": "loan"}


KOHA_CIRCULATION = Export(
    "Koha circulation",
    FIELDS,
    ["borrowernumber|cardnumber", "biblionumber|itemnumber|issuedate|datetime"],
    _rows,
)
