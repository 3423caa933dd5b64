"""Excel workbooks."""

import io
import signal
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from functools import partial

import orjson

from bookstore.core.errors import Refusal
from bookstore.core.tables import limits, sheet_reader
from bookstore.core.tables.grid import Cells, Grid

_XLSX, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_UNREADABLE = (
    "This workbook is damaged, has a password or is not Excel's. Save it again as XLSX or CSV."
)


def is_workbook(data: bytes) -> bool:
    return data.startswith((_XLSX, _XLS))


def workbook_grids(data: bytes, max_rows: int) -> list[Grid]:
    """The visible sheets."""
    sheets: dict[str, list[bytes]] = {}
    for line in io.BytesIO(_read_sheets(data, max_rows)):
        if line.startswith(b'"'):
            rows = sheets[orjson.loads(line)] = []
        else:
            rows.append(line)
    return [Grid(partial(_rows, rows), len(rows), name) for name, rows in sheets.items()]


def _read_sheets(data: bytes, max_rows: int) -> bytes:
    most_bytes = min(limits.MAX_UNPACKED_BYTES, max_rows * limits.UNPACKED_BYTES_A_ROW)
    most_cells = min(limits.MAX_SHEET_CELLS, max_rows * limits.CELLS_A_ROW)
    too_much_text = Refusal(
        f"Unpacked, this workbook is over {most_bytes // limits.MEGABYTE} MB. "
        "Save it as CSV, or split it."
    )
    if (size := _unpacked_size(data)) > most_bytes:
        raise too_much_text
    memory = limits.SHEET_MEMORY + min(
        size * limits.SHEET_MEMORY_A_BYTE, most_cells * limits.SHEET_MEMORY_A_CELL
    )
    # -P keeps this folder, which has a `numbers` of its own, off the path.
    command = [sys.executable, "-P", sheet_reader.__file__]
    reader = subprocess.run(
        [*command, str(memory), str(most_cells), str(most_bytes)],
        input=data,
        capture_output=True,
        check=False,
    )
    if reader.returncode == sheet_reader.TOO_MUCH_TEXT:
        raise too_much_text
    # A sheet is loaded as a full rectangle, so one cell far away is what usually takes the memory.
    if reader.returncode in (sheet_reader.TOO_MANY_CELLS, -signal.SIGABRT):
        raise Refusal(
            f"This workbook spans more than {most_cells:,} cells, or far more than it fills. "
            "Delete any stray cell far below or beside the table, or save it as CSV."
        )
    if reader.returncode:
        raise Refusal(_UNREADABLE)
    return reader.stdout


def _unpacked_size(data: bytes) -> int:
    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist() if data.startswith(_XLSX) else []
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise Refusal(_UNREADABLE) from None
    return max(sum(part.file_size for part in parts), len(data))


def _rows(rows: list[bytes]) -> Iterator[tuple[int, Cells | str]]:
    return enumerate(map(orjson.loads, rows), start=1)
