import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple

from bookstore.core.errors import Refusal
from bookstore.core.importing.formats import (
    HEAD_BYTES,
    Converted,
    RecordFormat,
    Remarks,
    TableFormat,
)
from bookstore.core.importing.options import ImportOptions
from bookstore.core.importing.report import Report
from bookstore.core.importing.run import ImportRun, rarely_collecting
from bookstore.core.tables import limits
from bookstore.core.tables.columns import Field
from bookstore.core.tables.grid import Cells
from bookstore.core.tables.table import Table, open_table

Source = Path | str | IO[bytes]
Format = TableFormat | RecordFormat
Concealer = Callable[[Cells], Cells]


class Importer(NamedTuple):
    """One kind of file. It is read and checked to the end before anything is written."""

    fields: Sequence[Field]
    needs: Sequence[Sequence[str]]  # A column for at least one field of each group.
    max_rows: int
    load: Callable[[Table, ImportOptions, ImportRun], Report]
    reconsider_columns: Callable[[Table], None] = lambda table: None  # In the light of the rows.
    formats: Sequence[Format] = ()  # The first that fits a file reads it.
    # What to keep or show of a table's rows, given whether its columns are settled. None for all.
    conceal: Callable[[Table, bool], Concealer | None] = lambda table, settled: None

    @rarely_collecting()
    def import_file(
        self, source: Source, options: ImportOptions | None = None, run: ImportRun | None = None
    ) -> Report:
        options, run = options or ImportOptions(), run or ImportRun()
        run.progress("Opening the file", 0)
        with _seekable(source) as file:
            table = self._read(file, options, run)
        report = self.load(table, options, run)
        report.concealed = self.conceal(report.original, True)
        return report

    def record_format(self, file: IO[bytes]) -> RecordFormat | None:
        file.seek(0)
        head = file.read(HEAD_BYTES)
        file.seek(0)
        return next((f for f in self.formats if isinstance(f, RecordFormat) and f.fits(head)), None)

    def open(self, file: IO[bytes], options: ImportOptions) -> tuple[Table, TableFormat | None]:
        """A file that is a table, with its own columns, and its format if it has one."""
        table = open_table(file, self.fields, options, max_rows=self.max_rows)
        for layout in self.formats:
            if isinstance(layout, TableFormat) and layout.fits(table.headings):
                table.fields = layout.fields
                return table, layout
        self.reconsider_columns(table)
        return table, None

    def _read(self, file: IO[bytes], options: ImportOptions, run: ImportRun) -> Table:
        remarks, table = Remarks(), None
        if stream := self.record_format(file):
            _check_stream(file, stream, options)
            name, rows = stream.name, stream.rows(file, options, remarks)
        else:
            table, layout = self.open(file, options)
            if layout is None:
                self._check_columns(table)
                return table
            name, rows = layout.name, layout.rows(table, remarks)
        return Converted(
            name,
            rows,
            remarks,
            source=table,
            options=options,
            max_rows=self.max_rows,
            progress=run.progress,
        )

    def _check_columns(self, table: Table) -> None:
        if rivals := table.rival_ids():
            field, (first, second) = rivals[0], (table.headings[index] for index in rivals[1])
            raise Refusal(
                f"The columns “{first}” and “{second}” could each be the {field}. Say which one "
                f'your other files use (--column "{first}={field}" or '
                f'--column "{second}={field}"). Nothing was imported.'
            )
        for *others, last in self.needs:
            if not table.columns.keys() & {*others, last}:
                wanted = f"{', '.join(others)} or {last}" if others else last
                raise Refusal(
                    f"The file needs a column for {wanted}. Its columns are: "
                    f"{', '.join(table.headings)[:500]}. Rename one, "
                    'or say what it holds (--column "Heading=field").'
                )


def _check_stream(file: IO[bytes], stream: RecordFormat, options: ImportOptions) -> None:
    if options.mapping:
        raise Refusal(f"This file is {stream.name}, which has no columns to choose (--column).")
    if file.seek(0, io.SEEK_END) > limits.MAX_STREAM_BYTES:
        raise Refusal(
            f"The file is over {limits.MAX_STREAM_BYTES // limits.MEGABYTE:,} MB. "
            "Split it into smaller ones."
        )
    file.seek(0)


@contextmanager
def _seekable(source: Source) -> Iterator[IO[bytes]]:
    if isinstance(source, Path | str):
        with Path(source).open("rb") as opened, _seekable(opened) as file:
            yield file
    elif source.seekable():
        yield source
    else:
        data = source.read(limits.MAX_FILE_BYTES + 1)
        if len(data) > limits.MAX_FILE_BYTES:
            raise Refusal("This is too much to take from a pipe. Save it as a file first.")
        yield io.BytesIO(data)
