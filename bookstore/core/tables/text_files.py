"""CSV and TSV."""

import csv
import io
from collections import deque
from collections.abc import Iterator
from functools import partial

import chardet
import ftfy.bad_codecs  # noqa: F401  Registers the "sloppy" codec.

from bookstore.core.errors import Refusal
from bookstore.core.tables import limits
from bookstore.core.tables.grid import Cells, Grid

DELIMITERS = ",;\t|"
# With more to choose from, a short Western file is too often taken for a Baltic or Czech one.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("cp1252", "mac_roman", "cp1251", "cp932", "gb18030"),
)
# Windows itself reads the five bytes that Python's codec leaves undefined.
_CODECS = {"Windows-1252": "sloppy-windows-1252"}

csv.field_size_limit(limits.MAX_CELL_CHARACTERS)


def text_grids(data: bytes, encoding: str) -> list[Grid]:
    encoding = (
        encoding
        or chardet.detect(data, max_bytes=len(data), include_encodings=ENCODINGS)["encoding"]
        or ""
    )
    if not encoding:
        raise Refusal("This is not a table. Save it as CSV, TSV or XLSX.")
    try:
        _text(data, encoding).read(1)
    except (LookupError, UnicodeError):
        raise Refusal(f"The file cannot be read in the encoding “{encoding}”.") from None
    lines = max(data.count(b"\n"), data.count(b"\r")) + 1
    return [
        Grid(partial(_rows, data, encoding, delimiter), lines, "", delimiter, encoding)
        for delimiter in DELIMITERS
    ]


def _text(data: bytes, encoding: str) -> io.TextIOWrapper:
    codec = _CODECS.get(encoding, encoding)
    return io.TextIOWrapper(io.BytesIO(data), codec, errors="replace", newline="")


def _rows(data: bytes, encoding: str, delimiter: str) -> Iterator[tuple[int, Cells | str]]:
    quoted = delimiter != "\t" or b'"' not in data or _quotes_pair_up(data, encoding)
    reader = csv.reader(
        _text(data, encoding),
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
        deque(csv.reader(_text(data, encoding), delimiter="\t", strict=True), maxlen=0)
    except csv.Error:
        return False
    return True


_TOO_LONG = f"A cell is longer than {limits.MAX_CELL_CHARACTERS:,} characters."
_STRAY_QUOTE = "A cell starts with a quotation mark and does not end with one."
