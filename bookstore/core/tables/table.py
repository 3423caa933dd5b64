"""The one table reader."""

import dataclasses
import hashlib
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import filterfalse, islice
from pathlib import Path
from typing import IO

from bookstore.core.errors import Refusal
from bookstore.core.tables import limits
from bookstore.core.tables.cells import clean
from bookstore.core.tables.columns import Field, Vocabulary, distinct_headings, heading_key
from bookstore.core.tables.grid import Cells, find_header
from bookstore.core.tables.text_files import (
    UNDECODED,
    count_rows,
    encoding_of,
    is_regional,
    require_a_table,
    text_grids,
)
from bookstore.core.tables.workbooks import is_workbook, workbook_grids


@dataclasses.dataclass(frozen=True, kw_only=True)
class TableOptions:
    """What a person can say about a file. Blank means "work it out". All of it is plain JSON."""

    mapping: dict[str, str] = dataclasses.field(
        default_factory=dict
    )  # Heading to field, or to "" to ignore.
    sheet: str = ""
    encoding: str = ""
    date_order: str = ""  # "dmy", "mdy" or "ymd"
    decimal: str = ""  # "." or ","


class WrongEncoding(Refusal):
    """The same file may be read under another."""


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
            else text_grids(data, options.encoding or _encoding(data, fields))
        )
        self.sheets = [grid.sheet for grid in grids if grid.sheet]
        if options.sheet and self.sheets:
            grids = [grid for grid in grids if grid.sheet == options.sheet]
            if not grids:
                raise Refusal(f"There is no sheet “{options.sheet}”: {', '.join(self.sheets)}.")
        self.fields = fields
        self.grid, self.header_line, self._header = find_header(grids, Vocabulary(fields))
        self.headings = distinct_headings([clean(cell) for cell in self._header])
        if self.grid.delimiter:  # Markup may follow a line of plain text.
            require_a_table(self.grid.delimiter.join(self._header))
        # Rows that do not fit the header, with the cause. Reading the rows fills it.
        self.malformed: dict[int, str] = {}

    @cached_property
    def columns(self) -> dict[str, list[int]]:
        """Worked out on first use, so that the headings can decide which `fields` apply."""
        return Vocabulary(self.fields).columns(self.headings, self.options.mapping)

    @cached_property
    def digest(self) -> int:
        """Tells this table from any other, whatever its file is called."""
        return self.digest_of(self.grid.sheet if len(self.sheets) > 1 else "")

    def digest_of(self, sheet: str) -> int:
        digest = hashlib.sha256(self._data)
        digest.update(sheet.encode())
        return int.from_bytes(digest.digest()[:8], signed=True)

    def heading_of(self, field: str) -> str:
        return self.headings[self.columns[field][0]] if field in self.columns else ""

    def blame(self, field: str, cause: object) -> str:
        """What is wrong with a field's cell, with its column and the remedy."""
        if not (heading := self.heading_of(field)):
            return str(cause)
        remedy = "Correct the cell, or say what the column holds (--column)."
        return f"Column “{heading}”: {cause} {remedy}"

    def rival_ids(self) -> tuple[str, list[int]] | None:
        """A field that a bare "id" column and another could each hold, and the two columns."""
        vocabulary = Vocabulary(self.fields)
        mapped = set(map(heading_key, self.options.mapping))
        for index, heading in enumerate(self.headings):
            found = heading_key(heading) == "id" and vocabulary.recognise(heading)
            if not found or "id" in mapped:
                continue
            field = found[1].name
            other = self.columns[field][0]
            unsaid = heading_key(self.headings[other]) not in mapped
            if unsaid and any(cells[index] != cells[other] for _, cells in self.rows()):
                return field, [index, other]
        return None

    def rows(self) -> Iterator[tuple[int, Cells]]:
        """Each row's line and raw cells, one for each heading. `clean` reads a cell."""
        header, header_line, width = self._header, self.header_line, len(self._header)
        for line, cells in self.every_row():
            if line <= header_line or cells == header:  # Reports repeat it on every page.
                continue
            if isinstance(cells, str):
                self.malformed[line] = cells
            elif "".join(cells).strip() in ("", "```"):  # Or the end of a block of Markdown.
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

    def every_row(self) -> Iterator[tuple[int, Cells | str]]:
        """As `Grid.read`, with the header and whatever stands above it."""
        return self._decoded_rows() if self.grid.damaged else self.grid.read()

    def is_header(self, cells: Cells) -> bool:
        return cells == self._header

    def may_hold(self, character: str) -> bool:
        """False only if no cell has this ASCII character. It reads no rows."""
        return bool(self.sheets) or character.encode() in self._data

    def _decoded_rows(self) -> Iterator[tuple[int, Cells | str]]:
        """Stray bytes do no harm in a column that is not used, where LibraryThing leaves them."""
        used = {index for indexes in self.columns.values() for index in indexes}
        for line, cells in self.grid.read():
            checked = cells if line > self.header_line and isinstance(cells, list) else []
            for index, cell in enumerate(checked):
                if UNDECODED in cell and index in used:
                    raise WrongEncoding(
                        f"Line {line}: Column “{self.headings[index]}” has bytes that are not "
                        f"{self.grid.encoding} text. Save the file as UTF-8, or name its encoding "
                        "(--encoding cp1252, for example). Nothing was imported."
                    )
            yield line, cells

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
    if not data or data.isspace():
        raise Refusal("The file is empty.")
    table = Table(data, fields, options, max_rows)
    if table.grid.most_rows > max_rows and _has_more_rows(table, data, max_rows):
        raise Refusal(f"The file has more than {max_rows:,} rows. Split it into smaller ones.")
    return table


def _has_more_rows(table: Table, data: bytes, most: int) -> bool:
    if table.grid.encoding and count_rows(data, table.grid.encoding) - table.header_line > most:
        return True
    rows = (row for row in table.grid.read() if row[0] > table.header_line and any(row[1]))
    return next(islice(rows, most, None), None) is not None


def _encoding(data: bytes, fields: Sequence[Field]) -> str:
    """chardet rules UTF-8 out for one stray byte, so the columns that we use may overrule it."""
    if not is_regional(encoding := encoding_of(data)):
        return encoding
    vocabulary = Vocabulary(fields)
    grid, _, header = find_header(text_grids(data, "utf-8"), vocabulary)
    used = {index for index, heading in enumerate(header) if vocabulary.recognise(heading)}
    cells = (cell for _, row in grid.read() for index, cell in enumerate(row) if index in used)
    decoded = [UNDECODED not in cell for cell in islice(filterfalse(str.isascii, cells), 1000)]
    return "utf-8" if sum(decoded) > len(decoded) / 2 else encoding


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
