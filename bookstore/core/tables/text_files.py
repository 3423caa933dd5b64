"""CSV and TSV."""

import csv
from collections import deque
from collections.abc import Iterator
from functools import partial

from bookstore.core.errors import Refusal
from bookstore.core.tables import limits
from bookstore.core.tables.encodings import as_text, encoding_of
from bookstore.core.tables.grid import Cells, Grid

DELIMITERS = ",;\t|"

csv.field_size_limit(limits.MAX_CELL_CHARACTERS)


def text_grids(data: bytes, encoding: str) -> list[Grid]:
    encoding = encoding or encoding_of(data)
    try:
        as_text(data, encoding).read(1)
    except (LookupError, UnicodeError):
        raise Refusal(f"The file cannot be read in the encoding “{encoding}”.") from None
    lines = max(data.count(b"\n"), data.count(b"\r")) + 1
    return [
        Grid(partial(_rows, data, encoding, delimiter), lines, "", delimiter, encoding)
        for delimiter in DELIMITERS
    ]


def _rows(data: bytes, encoding: str, delimiter: str) -> Iterator[tuple[int, Cells | str]]:
    quoted = delimiter != "\t" or b'"' not in data or _quotes_pair_up(data, encoding)
    reader = csv.reader(
        as_text(data, encoding),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    line = 1
    while True:
        try:
            for cells in reader:
                yield line, cells
                line = reader.line_num + 1
            return
        except csv.Error as error:
            too_long = "field limit" in str(error)
            if reader.line_num > line:  # There is no telling where the next row starts.
                raise Refusal(f"Line {line} opens a quotation mark that is not closed.") from None
            yield line, _TOO_LONG if too_long else _STRAY_QUOTE
            line = reader.line_num + 1


def _quotes_pair_up(data: bytes, encoding: str) -> bool:
    """Spreadsheets quote the cells of a TSV file. To most other programs a quote is just text."""
    try:
        deque(csv.reader(as_text(data, encoding), delimiter="\t", strict=True), maxlen=0)
    except csv.Error:
        return False
    return True


_TOO_LONG = f"A cell is longer than {limits.MAX_CELL_CHARACTERS:,} characters."
_STRAY_QUOTE = "A cell starts with a quotation mark and does not end with one."
