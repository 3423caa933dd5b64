"""The one table reader."""

import hashlib
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import IO

from bookstore.core.errors import Refusal
from bookstore.core.tables import limits
from bookstore.core.tables.cells import clean
from bookstore.core.tables.columns import Field, Vocabulary, distinct_headings
from bookstore.core.tables.grid import Cells
from bookstore.core.tables.header import find_header
from bookstore.core.tables.options import TableOptions
from bookstore.core.tables.text_files import text_grids
from bookstore.core.tables.workbooks import is_workbook, workbook_grids


class Record(dict[str, str]):
    """A row's text by field. A field that is blank or absent reads as ""."""

    def __init__(self) -> None:
        self.further: dict[str, list[str]] = {}

    def __missing__(self, field: str) -> str:
        return ""

    def all(self, field: str) -> list[str]:
        """The text of every column of a field that repeats."""
        return [self[field], *self.further.get(field, ())] if field in self else []


class Table:
    """A file's header and rows. The rows can be read any number of times."""

    def __init__(self, data: bytes, fields: Sequence[Field], options: TableOptions, max_rows: int):
        self._data, self.options = data, options
        grids = (
            workbook_grids(data, max_rows)
            if is_workbook(data)
            else text_grids(data, options.encoding)
        )
        self.sheets = [grid.sheet for grid in grids if grid.sheet]
        if options.sheet and self.sheets:
            grids = [grid for grid in grids if grid.sheet == options.sheet]
            if not grids:
                raise Refusal(f"There is no sheet “{options.sheet}”: {', '.join(self.sheets)}.")
        self.fields = fields
        self.grid, self.header_line, self._header = find_header(grids, Vocabulary(fields))
        self.headings = distinct_headings([clean(cell) for cell in self._header])
        # Rows that do not fit the header, with the cause. Reading the rows fills it.
        self.malformed: dict[int, str] = {}

    @cached_property
    def columns(self) -> dict[str, list[int]]:
        """Worked out on first use, so that the headings can decide which `fields` apply."""
        return Vocabulary(self.fields).columns(self.headings, self.options.mapping)

    @cached_property
    def digest(self) -> int:
        """Tells this file from any other, whatever its name."""
        return int.from_bytes(hashlib.sha256(self._data).digest()[:8], signed=True)

    def rows(self) -> Iterator[tuple[int, Cells]]:
        """Each row's line and raw cells, one for each heading. `clean` reads a cell."""
        header, header_line, width = self._header, self.header_line, len(self._header)
        for line, cells in self.grid.read():
            if line <= header_line or cells == header:  # Reports repeat it on every page.
                continue
            if isinstance(cells, str):
                self.malformed[line] = cells
            elif not "".join(cells).strip():
                continue
            elif len(cells) == width:
                yield line, cells
            elif any(map(clean, cells[width:])):
                self.malformed[line] = (
                    f"The row has {len(cells)} cells and the header has {width}. "
                    f"Text with “{self.grid.delimiter}” in it needs quotation marks around it."
                )
            else:
                yield line, (cells + [""] * width)[:width]

    def records(self) -> Iterator[tuple[int, Record]]:
        columns = [(field, index) for field, indexes in self.columns.items() for index in indexes]
        for line, cells in self.rows():
            record = Record()
            for field, index in columns:
                if not cells[index] or not (text := clean(cells[index])):
                    continue
                if field in record:
                    record.further.setdefault(field, []).append(text)
                else:
                    record[field] = text
            yield line, record

    def values(self, *fields: str) -> Iterator[str]:
        """The text in these fields' columns."""
        indexes = [index for field in fields for index in self.columns.get(field, ())]
        return (clean(cells[index]) for _, cells in self.rows() for index in indexes)


def open_table(
    source: Path | str | IO[bytes],
    fields: Sequence[Field],
    options: TableOptions | None = None,
    *,
    max_rows: int = limits.MAX_ROWS,
) -> Table:
    """Reads CSV, TSV or XLSX, by its content and whatever its name, or raises a Refusal."""
    options = options or TableOptions()
    data = _read(source)
    if not data.strip():
        raise Refusal("The file is empty.")
    table = Table(data, fields, options, max_rows)
    if table.grid.most_rows > max_rows and next(islice(table.rows(), max_rows, None), None):
        raise Refusal(f"The file has more than {max_rows:,} rows. Split it into smaller ones.")
    return table


def _read(source: Path | str | IO[bytes]) -> bytes:
    if isinstance(source, Path | str):
        with Path(source).open("rb") as file:
            return _read(file)
    size = limits.MAX_FILE_BYTES
    if source.seekable():
        size = source.seek(0, 2)
        source.seek(0)
    if size > limits.MAX_FILE_BYTES or len(data := source.read(size + 1)) > size:
        raise Refusal(
            f"The file is over {limits.MAX_FILE_BYTES // limits.MEGABYTE} MB. "
            "Split it into smaller ones."
        )
    return data
