"""CSV whose text stays text in a spreadsheet. The table reader undoes all that is done here."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from bookstore.core.batches import batched
from bookstore.core.errors import Refusal

# Apostrophes are counted in, so that text which already starts with one comes back whole.
_FORMULA = re.compile(r"['\s]*[=+\-@]")
_QUOTED_CODE = re.compile(r'="([^"]*)"')
_MISTAKEN_FOR_NUMBER = re.compile(r"0\d+|\d{12,}|\d+E\d+|\d+[-/.]\d+(?:[-/.]\d+)?", re.IGNORECASE)
# What spreadsheets and databases write for nothing.
_NO_VALUE = {"#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "NULL", "\\N", "N/A", "n/a", "NaN"}


class Code(str):
    """An id such as 00123, which a spreadsheet must not turn into a number or a date."""


def escape(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if value in _NO_VALUE or (isinstance(value, Code) and _MISTAKEN_FOR_NUMBER.fullmatch(value)):
        return f'="{value}"'
    return f"'{value}" if _FORMULA.match(value) else value


def unescape(cell: str) -> str:
    if cell in _NO_VALUE:
        return ""
    if cell.startswith("'") and _FORMULA.match(cell):
        return cell[1:]
    return code[1] if (code := _QUOTED_CODE.fullmatch(cell)) else cell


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
