"""CSV whose text stays text in a spreadsheet. The table reader undoes all that is done here."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from bookstore.core.batches import batched
from bookstore.core.errors import Refusal
from bookstore.core.tables.cells import escape


def csv_chunks(
    header: Sequence[str], rows: Iterable[Sequence[Any]], *, for_excel: bool = False
) -> Iterator[str]:
    """The text of a CSV file, piece by piece. Pass numbers as numbers; None is a blank.

    `for_excel` adds the byte-order mark without which Excel garbles accents.
    """
    yield ("\ufeff" if for_excel else "") + _lines([header])
    for batch in batched(rows):
        yield _lines(batch)


def write_csv(
    path: Path | str,
    header: Sequence[str],
    rows: Iterable[Sequence[Any]],
    *,
    for_excel: bool = False,
) -> int:
    """Writes `csv_chunks` to a file, and returns the number of rows."""
    if Path(path).suffix.lower() in {".xlsx", ".xls", ".ods"}:
        raise Refusal("Exports are CSV, which spreadsheets open. Give a name that ends in .csv.")
    count = 0

    def counted() -> Iterator[Sequence[Any]]:
        nonlocal count
        for row in rows:
            count += 1
            yield row

    with Path(path).open("w", encoding="utf-8", newline="") as file:
        file.writelines(csv_chunks(header, counted(), for_excel=for_excel))
    return count


def _lines(rows: Iterable[Sequence[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(escape, row) for row in rows)
    return text.getvalue()
