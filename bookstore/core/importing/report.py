"""What an import did, or would do."""

from collections import Counter
from collections.abc import Iterator
from heapq import nsmallest
from typing import Any

from bookstore.core.errors import Refusal
from bookstore.core.tables.cells import clean
from bookstore.core.tables.encodings import is_regional
from bookstore.core.tables.table import Table
from bookstore.core.text import counted

RESULTS = ("added", "changed", "unchanged")
MOST_EXAMPLES = 10  # Of each result.
MOST_REFUSALS_LISTED = 50


class Report:
    def __init__(self, table: Table, *, lists_unused_columns: bool = True) -> None:
        self._lists_unused_columns = lists_unused_columns
        self.table = table
        self.counts: Counter[str] = Counter()  # Of rows by result, and whatever else is summed up.
        self.summary: list[str] = []
        self.notes: list[str] = []
        self.examples: list[dict[str, Any]] = []
        self.refusals = table.malformed  # Causes by line.
        self.warnings: dict[int, str] = {}  # The same, for rows that were imported in part.

    def require_a_good_row(self, good: int) -> None:
        if good:
            return
        if not self.refusals:
            raise Refusal("The file has a header and no rows.")
        causes = [f"Line {line}: {self.refusals[line]}" for line in nsmallest(3, self.refusals)]
        raise Refusal(" ".join(["Every row was refused, so nothing was imported.", *causes]))

    def tally_line(self, plural: str) -> str:
        figures = (f"{self.counts[f'{plural} {result}']:,} {result}" for result in RESULTS)
        return f"{plural.capitalize()}: {', '.join(figures)}."

    def as_json(self) -> dict[str, Any]:
        rows = {result: self.counts[result] for result in RESULTS} | {"refused": len(self.refusals)}
        first = nsmallest(MOST_REFUSALS_LISTED, self.refusals)
        return rows | {
            "rows": sum(rows.values()),
            "summary": self.summary,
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
        causes = self.warnings | self.refusals
        rows = (
            [line, causes[line], *([] if isinstance(cells, str) else map(clean, cells))]
            for line, cells in self.table.grid.read()
            if line in causes
        )
        return ["line", "cause", *self.table.headings], rows

    def _notes_on_warnings(self) -> list[str]:
        lines = [line for line in self.warnings if line not in self.refusals]
        notes = [f"Line {line}: {self.warnings[line]}" for line in lines[:MOST_EXAMPLES]]
        if more := len(lines) - len(notes):
            notes.append(f"The same goes for {counted(more, 'more row')}.")
        return notes

    def _notes_on_encoding(self) -> list[str]:
        encoding = self.table.grid.encoding
        guessed = encoding and is_regional(encoding) and not self.table.options.encoding
        note = f"The text was read as {encoding}. If any letters look wrong, name its encoding."
        return [note] if guessed else []

    def _notes_on_columns(self) -> list[str]:
        used = {index for indexes in self.table.columns.values() for index in indexes}
        unused = [heading for index, heading in enumerate(self.table.headings) if index not in used]
        listed = unused and self._lists_unused_columns
        return [f"Columns not used: {', '.join(unused)}."] if listed else []
