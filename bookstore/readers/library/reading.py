"""An export, read into entries."""

import re
from typing import IO

from django.utils import timezone

from bookstore.core.errors import Refusal
from bookstore.core.tables.errors import Ambiguous
from bookstore.core.tables.limits import MEGABYTE
from bookstore.core.tables.table import open_table
from bookstore.readers.library.layouts import FIELDS, site_of
from bookstore.readers.library.report import Line, Outcome, Report
from bookstore.readers.library.rows import Row, RowReader, authors_of, title_of

MAX_BYTES = 20 * MEGABYTE
MAX_ROWS = 20_000
TOO_LARGE = f"The file is over {MAX_BYTES // MEGABYTE} MB, which is more than a library needs."
_NOT_A_BOOK = re.compile(r"dvd|blu.?ray|vhs|video|laserdisc|vinyl|music|game", re.IGNORECASE)


def read_export(file: IO[bytes]) -> tuple[list[Row], Report]:
    """The usable rows in reading order, and a report that already accounts for the others."""
    if file.seek(0, 2) > MAX_BYTES:
        raise Refusal(TOO_LARGE)
    table = open_table(file, FIELDS, max_rows=MAX_ROWS)
    site = site_of(table)
    cells, rows, report = RowReader(table, site), [], Report(site)
    for line, record in table.records():
        named = (title_of(record), "".join(authors_of(record)[:1]))
        if _NOT_A_BOOK.search(record["media"]):
            report.lines.append(Line(line, *named, Outcome.NOT_A_BOOK))
            continue
        try:
            rows.append(cells.read(line, record))
        except Ambiguous as doubt:
            raise Refusal(
                f"Line {line}: {str(doubt).partition('. Say')[0]}. Nothing was imported. "
                "Use the file as it was downloaded, without saving it from a spreadsheet."
            ) from None
        except Refusal as cause:
            report.lines.append(Line(line, *named, Outcome.UNREADABLE, remark=str(cause)))
    for line, why in table.malformed.items():
        report.lines.append(Line(line, "", "", Outcome.UNREADABLE, remark=why))
    if not rows and not report.lines:
        raise Refusal("The file has a header but no books.")
    report.notes = cells.notes()
    # Dates give the reader's order. Among undated books, it is the order of adding them.
    now = timezone.now()
    return sorted(rows, key=lambda row: (row.added_at or now, row.line)), report
