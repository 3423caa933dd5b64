from collections.abc import Callable, Iterator
from typing import NamedTuple

Cells = list[str]


class Grid(NamedTuple):
    """One way to see a file as cells: a sheet of a workbook, or text split at one delimiter."""

    # Yields each row with its line. A row that cannot be split is a text that says why.
    read: Callable[[], Iterator[tuple[int, Cells | str]]]
    most_rows: int  # Never fewer than there are.
    sheet: str = ""
    delimiter: str = ""
    encoding: str = ""
