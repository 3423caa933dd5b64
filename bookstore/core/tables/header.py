"""Which sheet or delimiter holds the table, and on which line its headings are."""

import re
from itertools import islice

from bookstore.core.errors import Refusal
from bookstore.core.tables.cells import clean
from bookstore.core.tables.columns import Vocabulary
from bookstore.core.tables.grid import Cells, Grid

ROWS_SEARCHED_FOR_HEADER = 30
MAX_COLUMNS = 1000
_WORD = re.compile(r"\w")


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
