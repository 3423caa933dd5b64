"""What an import did, or would do."""

from collections import Counter
from collections.abc import Callable, Iterator
from heapq import nsmallest
from typing import Any

from bookstore.core.errors import Refusal
from bookstore.core.importing.formats import Converted, Remarks
from bookstore.core.importing.options import ImportOptions
from bookstore.core.tables.cells import clean
from bookstore.core.tables.grid import Cells
from bookstore.core.tables.table import Table
from bookstore.core.tables.text_files import is_regional
from bookstore.core.text import counted

RESULTS = ("added", "changed", "unchanged")
MOST_EXAMPLES = 10  # Of each result.
MOST_REFUSALS_LISTED = 50


class Report:
    def __init__(self, table: Table, *, lists_unused_columns: bool = True) -> None:
        self._lists_unused_columns = lists_unused_columns
        self.table = table
        converted = table if isinstance(table, Converted) else None
        self.remarks = converted.remarks if converted else Remarks()
        self._format = converted.format_name if converted else ""
        # The rows as their owner knows them.
        self.original = (converted and converted.source) or table
        self._unit = "Record" if converted and not converted.source else "Line"
        self.counts: Counter[str] = Counter()  # Of rows by result, and whatever else is summed up.
        self.summary: list[str] = []
        self.notes = self.remarks.notes
        self.examples: list[dict[str, Any]] = []
        self.refusals = table.malformed  # Causes by line.
        self.warnings = self.remarks.warnings  # The same, for rows that were imported in part.
        self.concealed: Callable[[Cells], Cells] | None = None  # See `Importer.conceal`.

    def require_a_good_row(self, good: int) -> None:
        """Where most rows are refused the file was probably misread, and so were the rest."""
        options = self.table.options
        partial = isinstance(options, ImportOptions) and options.partial
        if (good and partial) or (good >= len(self.refusals) and (good or self.remarks.skipped)):
            return
        if not self.refusals:
            raise Refusal(
                "The file has a header and no rows."
                if self._unit == "Line"
                else f"This {self._format} file has no records."
            )
        causes = [self.at(line, self.refusals[line]) for line in nsmallest(3, self.refusals)]
        if not good:
            raise Refusal(" ".join(["Every row was refused, so nothing was imported.", *causes]))
        raise Refusal(
            f"Most rows were refused, {len(self.refusals):,} against {good:,}, so nothing was "
            f"imported. {' '.join(causes)} You can also choose to import the others (--partial)."
        )

    def at(self, line: int, text: str) -> str:
        return f"{self._unit} {line}: {text}"

    def tally_line(self, plural: str) -> str:
        figures = (f"{self.counts[f'{plural} {result}']:,} {result}" for result in RESULTS)
        return f"{plural.capitalize()}: {', '.join(figures)}."

    def as_json(self) -> dict[str, Any]:
        rows = {result: self.counts[result] for result in RESULTS} | {"refused": len(self.refusals)}
        first = nsmallest(MOST_REFUSALS_LISTED, self.refusals)
        return rows | {
            "rows": sum(rows.values()),
            "format": self._format,
            "unit": self._unit,
            "skipped": self.remarks.skipped.total(),
            "summary": [
                *([f"Format: {self._format}."] if self._format else []),
                *self.summary,
                *self.remarks.skipped_lines("row" if self._unit == "Line" else "record"),
            ],
            "notes": [
                *self.notes,
                *self._notes_on_warnings(),
                *self._notes_on_columns(),
                *self._notes_on_encoding(),
            ],
            "examples": self.examples,
            "refusals": [{"line": line, "cause": self.refusals[line]} for line in first],
        }

    def problem_table(self) -> tuple[list[str], Iterator[list[Any]]]:
        """The rows that need attention, as a table that can be put right and imported."""
        causes, shown = self.warnings | self.refusals, self.concealed or list
        rows = (
            [line, causes[line], *([] if isinstance(cells, str) else map(clean, shown(cells)))]
            for line, cells in self.original.grid.read()
            if line in causes
        )
        return ["line", "cause", *self.original.headings], rows

    def _notes_on_warnings(self) -> list[str]:
        lines = [line for line in self.warnings if line not in self.refusals]
        notes = [self.at(line, self.warnings[line]) for line in lines[:MOST_EXAMPLES]]
        if more := len(lines) - len(notes):
            notes.append(f"The same goes for {counted(more, 'more row')}.")
        return notes

    def _notes_on_encoding(self) -> list[str]:
        encoding = self.original.grid.encoding
        guessed = encoding and is_regional(encoding) and not self.table.options.encoding
        note = f"The text was read as {encoding}. If any letters look wrong, name its encoding."
        return [note] if guessed else []

    def _notes_on_columns(self) -> list[str]:
        used = {index for indexes in self.table.columns.values() for index in indexes}
        unused = [heading for index, heading in enumerate(self.table.headings) if index not in used]
        listed = unused and self._lists_unused_columns and not self._format
        return [f"Columns not used: {', '.join(unused)}."] if listed else []
