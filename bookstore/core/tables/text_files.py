"""CSV and TSV: from bytes to text, and from text to cells."""

import codecs
import csv
import io
import re
from collections import deque
from collections.abc import Iterator
from functools import partial

import chardet
import numpy as np

from bookstore.core.errors import Refusal
from bookstore.core.tables import limits
from bookstore.core.tables.grid import Cells, Grid

DELIMITERS = ",;\t|"
# What Excel writes around the world. With Baltic too, short Western files are misread more often.
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("cp1252", "mac_roman", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256"),
    *("cp874", "cp932", "cp949", "gb18030", "big5hkscs"),
)
UNDECODED = "\uffff"  # Stands for bytes that did not decode. Unicode promises that it is no letter.
_CHUNK = 4 * limits.MEGABYTE
_NOT_TABLES = {
    "HTML or XML": re.compile(r"\s*<(?:[?!]|[A-Za-z][^<>]*>(?!\s*[,;|]|\t+<\w+>[\t\r\n]))"),
    "JSON": re.compile(r'\s*(?:\{\s*["}]|\[\s*[\[{"\]])'),
    "a PDF or RTF document": re.compile(r"%PDF-|\{\\rtf"),
}

csv.field_size_limit(limits.MAX_CELL_CHARACTERS)
codecs.register_error("mark", lambda error: (UNDECODED, error.end))


def encoding_of(data: bytes) -> str:
    """chardet scores only the start of what it is given, so it is given the lines that matter."""
    lines = io.BytesIO(data if b"\n" in data else data.replace(b"\r", b"\n"))
    sample = lines.readline()
    if not data.isascii():
        sample += b"".join(line for line in lines if not line.isascii())
    found = chardet.detect(sample, max_bytes=len(sample), include_encodings=ENCODINGS)["encoding"]
    if not found:
        raise Refusal("This is not a table. Save it as CSV, TSV or XLSX.")
    return found


def is_regional(encoding: str) -> bool:
    return not encoding.lower().startswith(("utf", "ascii"))


def require_a_table(start: str) -> None:
    for name, mark in _NOT_TABLES.items():
        if mark.match(start):
            raise Refusal(f"This is {name}, not a table. Save it as CSV, TSV or XLSX.")


def text_grids(data: bytes, encoding: str) -> list[Grid]:
    if data.startswith(codecs.BOM_UTF8):
        encoding = "utf-8-sig"
    try:
        require_a_table(_as_text(data, encoding).read(2000))
    except (LookupError, UnicodeError):
        raise Refusal(f"The file cannot be read in the encoding “{encoding}”.") from None
    text = _as_text(data, encoding)
    damaged = any(UNDECODED in chunk for chunk in iter(partial(text.read, _CHUNK), ""))
    lines = max(data.count(b"\n"), data.count(b"\r")) + 1
    return [
        Grid(partial(_rows, data, encoding, delimiter), lines, "", delimiter, encoding, damaged)
        for delimiter in DELIMITERS
    ]


def count_rows(data: bytes, encoding: str) -> int:
    """The filled lines that end outside quotes, which takes a fraction of the time of parsing."""
    text = _as_text(data, encoding)
    text.reconfigure(newline=None)
    count, last, quoted = 0, b"\n", False
    while chunk := text.read(_CHUNK):
        filled = last + chunk.encode(errors="replace").translate(None, f"{DELIMITERS} ".encode())
        codes = np.frombuffer(filled, np.uint8)
        inside = np.logical_xor.accumulate(codes[1:] == ord('"')) ^ quoted
        ends = codes == ord("\n")
        count += int(np.count_nonzero(ends[1:] & ~ends[:-1] & ~inside))
        last, quoted = filled[-1:], bool(inside[-1]) if len(inside) else quoted
    return count + (last != b"\n")


def _as_text(data: bytes, encoding: str) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(data), encoding, errors="mark", newline="")


def _rows(data: bytes, encoding: str, delimiter: str) -> Iterator[tuple[int, Cells | str]]:
    quoted = delimiter != "\t" or b'"' not in data or _quotes_pair_up(data, encoding)
    reader = csv.reader(
        _as_text(data, encoding),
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
        deque(csv.reader(_as_text(data, encoding), delimiter="\t", strict=True), maxlen=0)
    except csv.Error:
        return False
    return True


_TOO_LONG = f"A cell is longer than {limits.MAX_CELL_CHARACTERS:,} characters."
_STRAY_QUOTE = "A cell starts with a quotation mark and does not end with one."
