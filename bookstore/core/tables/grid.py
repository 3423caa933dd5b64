"""The ways to see a file as cells, and which of them holds the table."""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from bookstore.core.errors import Refusal
from bookstore.core.tables.cells import clean
from bookstore.core.tables.columns import Vocabulary

ROWS_SEARCHED_FOR_HEADER = 30
MAX_COLUMNS = 1000
_WORD = re.compile(r"\w")

Cells = list[str]


class Grid(NamedTuple):
    """A sheet of a workbook, or text split at one delimiter."""

    # Yields each row with its line. A row that cannot be split is a text that says why.
    read: Callable[[], Iterator[tuple[int, Cells | str]]]
    most_rows: int  # Never fewer than there are.
    sheet: str = ""
    delimiter: str = ""
    encoding: str = ""
    damaged: bool = False  # Whether some bytes did not decode.


def find_header(grids: list[Grid], vocabulary: Vocabulary) -> tuple[Grid, int, Cells]:
    """The row that names the most fields. If none names any, the first of the widest."""
    candidates = []
    problem = Refusal("The file is empty.")
    for grid in grids:
        rows = ((line, cells) for line, cells in grid.read() if isinstance(cells, list))
        filled = (row for row in rows if _WORD.search("".join(row[1])))
        try:
            for line, cells in islice(filled, ROWS_SEARCHED_FOR_HEADER):
                headings = [heading for cell in cells[:MAX_COLUMNS] if (heading := clean(cell))]
                named = {found[1].name for found in map(vocabulary.recognise, headings) if found}
                candidates.append(((len(named), len(headings)), grid, line, list(cells)))
        except Refusal as refusal:  # Splitting at the wrong delimiter breaks quotes.
            problem = refusal
    if not candidates:
        raise problem
    _, grid, line, cells = max(candidates, key=lambda candidate: candidate[0])
    if len(cells) > MAX_COLUMNS:
        raise Refusal(f"The file has more than {MAX_COLUMNS:,} columns.")
    return grid, line, cells
