from collections.abc import Callable, Sequence
from pathlib import Path
from typing import IO, NamedTuple

from bookstore.core.errors import Refusal
from bookstore.core.importing.options import ImportOptions
from bookstore.core.importing.report import Report
from bookstore.core.importing.run import ImportRun, rarely_collecting
from bookstore.core.tables.columns import Field
from bookstore.core.tables.table import Table, open_table

Source = Path | str | IO[bytes]


class Importer(NamedTuple):
    """One kind of file. It is read and checked to the end before anything is written."""

    fields: Sequence[Field]
    needs: Sequence[Sequence[str]]  # A column for at least one field of each group.
    max_rows: int
    load: Callable[[Table, ImportOptions, ImportRun], Report]
    reconsider_columns: Callable[[Table], None] = lambda table: None  # In the light of the rows.

    @rarely_collecting()
    def import_file(
        self, source: Source, options: ImportOptions | None = None, run: ImportRun | None = None
    ) -> Report:
        options, run = options or ImportOptions(), run or ImportRun()
        run.progress("Opening the file", 0)
        table = self.open(source, options)
        for *others, last in self.needs:
            if not table.columns.keys() & {*others, last}:
                raise Refusal(
                    f"The file needs a column for {', '.join(others)} or {last}. Its columns are: "
                    f"{', '.join(table.headings)[:500]}. Rename one, "
                    'or say what it holds (--column "Heading=field").'
                )
        return self.load(table, options, run)

    def open(self, source: Source, options: ImportOptions) -> Table:
        table = open_table(source, self.fields, options, max_rows=self.max_rows)
        self.reconsider_columns(table)
        return table
