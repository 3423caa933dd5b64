"""CSV whose text stays text in a spreadsheet. The table reader undoes all that is done here."""

import csv
import io
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from bookstore.core.batches import batched
from bookstore.core.errors import Refusal
from bookstore.core.tables.cells import escape
from bookstore.core.whole_files import draft_of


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
    """Writes `csv_chunks` to a file, whole or not at all, and returns the number of rows."""
    path = Path(path)
    if path.suffix.lower() in {".xlsx", ".xls", ".ods"}:
        raise Refusal("Exports are CSV, which spreadsheets open. Give a name that ends in .csv.")
    count = 0

    def counted() -> Iterator[Sequence[Any]]:
        nonlocal count
        for row in rows:
            count += 1
            yield row

    # A link or a pipe, such as /dev/stdout, must be written to and not replaced.
    in_place = path.is_symlink() or path.is_fifo() or path.is_char_device()
    with (
        nullcontext(path) if in_place else draft_of(path) as target,
        target.open("w", encoding="utf-8", newline="") as file,
    ):
        if not in_place and path.exists():
            shutil.copymode(path, target)
        file.writelines(csv_chunks(header, counted(), for_excel=for_excel))
    return count


def _lines(rows: Iterable[Sequence[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(escape, row) for row in rows)
    return text.getvalue()
