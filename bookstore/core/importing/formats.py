"""Other programs' files. A format recognises one and yields its rows in an importer's fields."""

import pickle
import re
import tempfile
import weakref
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import IO, NamedTuple

from django.conf import settings
from django.utils.text import Truncator

from bookstore.core.batches import batched
from bookstore.core.errors import Refusal
from bookstore.core.jobs import Progress
from bookstore.core.tables.cells import clean
from bookstore.core.tables.columns import Field, Vocabulary
from bookstore.core.tables.grid import Cells, Grid
from bookstore.core.tables.table import Record, Table, TableOptions
from bookstore.core.text import counted

HEAD_BYTES = 16_384
NAMES_SHOWN = 5
_ROWS_IN_A_PART = 500

# Each with its place in the file, which no two rows share. Values are text, as in a cell.
Rows = Iterable[tuple[int, Mapping[str, str]]]


class Remarks:
    """What there is to say about a file, beside its rows."""

    def __init__(self) -> None:
        self.refusals: dict[int, str] = {}  # Causes by line.
        self.warnings: dict[int, str] = {}  # The same, for rows that are imported in part.
        self.notes: list[str] = []
        self.skipped: Counter[str] = Counter()
        self._names: dict[str, dict[str, None]] = defaultdict(dict)

    def warn(self, line: int, warning: str) -> None:
        self.warnings[line] = f"{self.warnings.get(line, '')} {warning}".lstrip()

    def skip(self, reason: str, name: str = "") -> None:
        """Counts a row that is left out and is no mistake. A reason reads like "not a book"."""
        self.skipped[reason] += 1
        if name and len(self._names[reason]) <= NAMES_SHOWN:
            self._names[reason][Truncator(name[:200]).chars(80)] = None

    def skipped_lines(self, noun: str) -> list[str]:
        lines = []
        for reason, count in self.skipped.items():
            names = list(self._names[reason])
            shown = "; ".join(names[:NAMES_SHOWN]) + (" and others" * (len(names) > NAMES_SHOWN))
            lines.append(f"Skipped {counted(count, noun)} ({reason}){shown and f': {shown}'}.")
        return lines


class TableFormat(NamedTuple):
    """A layout of CSV, TSV or XLSX. Its reader sees the file's columns as its own `fields`."""

    name: str
    fields: Sequence[Field]
    marks: Sequence[str]  # A file is of this format if it has a column for each of these fields.
    rows: Callable[[Table, Remarks], Rows]

    def fits(self, headings: Sequence[str]) -> bool:
        named = filter(None, map(Vocabulary(self.fields).recognise, headings))
        return {field.name for _, field in named}.issuperset(self.marks)


class RecordFormat(NamedTuple):
    """A file that is no table. It is read once, as a stream, and its records are numbered."""

    name: str
    mark: re.Pattern[bytes]  # Found in its first HEAD_BYTES.
    rows: Callable[[IO[bytes], TableOptions, Remarks], Rows]

    def fits(self, head: bytes) -> bool:
        return bool(self.mark.search(head.replace(b"\0", b"")))  # So that UTF-16 shows too.


class Converted(Table):
    """A format's rows, as a table whose headings are field names. They wait on disk."""

    def __init__(
        self,
        format_name: str,
        rows: Rows,
        remarks: Remarks,
        *,
        source: Table | None,
        options: TableOptions,
        max_rows: int,
        progress: Progress,
    ) -> None:
        self.format_name, self.remarks, self.source = format_name, remarks, source
        self.options = options if source else replace(options, decimal=".")
        self.malformed = remarks.refusals
        self.sheets, self.header_line = [], 0
        self._file = tempfile.TemporaryFile(dir=settings.DATA_DIR)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._offsets: list[int] = []
        fields: dict[str, object] = {}
        count = last_line = 0
        for batch in batched(rows, _ROWS_IN_A_PART):
            count += len(batch)
            if count > max_rows:
                raise Refusal(
                    f"The file has more than {max_rows:,} rows. Split it into smaller ones."
                )
            progress(f"Reading {format_name}: {counted(count, 'row')}", 0)
            part = [(line, _texts(row, is_clean=bool(source))) for line, row in batch]
            for line, row in batch:
                fields.update(row)
                last_line = max(last_line, line)
            self._offsets.append(self._file.tell())
            pickle.dump(part, self._file)
        self.headings = list(fields)
        self.columns = {field: [index] for index, field in enumerate(fields)}
        if source:
            self.malformed.update(source.malformed)
        sheet = source.grid.sheet if source else ""
        self.grid = Grid(self.rows, max(last_line, 1), sheet)

    @cached_property
    def digest(self) -> int:
        return self.source.digest if self.source else 0

    def heading_of(self, field: str) -> str:
        return self.source.heading_of(field) if self.source else ""

    def rows(self) -> Iterator[tuple[int, Cells]]:
        for line, row in self._stored():
            yield line, [row.get(field, "") for field in self.headings]

    def records(self) -> Iterator[tuple[int, Record]]:
        for line, row in self._stored():
            record = Record()
            record.update(row)
            yield line, record

    def values(self, *fields: str) -> Iterator[str]:
        return (row.get(field, "") for _, row in self._stored() for field in fields)

    def _stored(self) -> Iterator[tuple[int, dict[str, str]]]:
        for offset in self._offsets:
            self._file.seek(offset)  # Another pass over the rows may have moved it.
            yield from pickle.load(self._file)  # Nobody else can open a temporary file.


def _texts(row: Mapping[str, str], *, is_clean: bool) -> dict[str, str]:
    texts = {field: text if is_clean else clean(text) for field, text in row.items() if text}
    if isinstance(row, Record):
        texts |= {field: "\n".join(row.all(field)) for field in row.further if field in texts}
    return texts
