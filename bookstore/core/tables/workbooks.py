"""Excel workbooks."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from functools import partial
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from bookstore.core.errors import Refusal
from bookstore.core.tables import limits
from bookstore.core.tables.grid import Cells, Grid

_XLSX, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\s[^>]*?\br="([A-Z]{1,3})(\d{1,9})"[^>/]*>')
_UNREADABLE = (
    "This workbook is damaged, has a password or is not Excel's. Save it again as XLSX or CSV."
)


def is_workbook(data: bytes) -> bool:
    return data.startswith((_XLSX, _XLS))


def workbook_grids(data: bytes, max_rows: int) -> list[Grid]:
    """The visible sheets."""
    try:
        if data.startswith(_XLSX):
            _check_size(zipfile.ZipFile(io.BytesIO(data)), max_rows)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [
            workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
            for sheet in workbook.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
    except (CalamineError, zipfile.BadZipFile, zlib.error, KeyError, RuntimeError, EOFError):
        raise Refusal(_UNREADABLE) from None
    return [
        Grid(partial(_rows, sheet), sheet.end[0] + 1, sheet.name) for sheet in sheets if sheet.end
    ]


def _check_size(archive: zipfile.ZipFile, max_rows: int) -> None:
    most_bytes = min(limits.MAX_UNPACKED_BYTES, max_rows * limits.UNPACKED_BYTES_A_ROW)
    most_cells = min(limits.MAX_SHEET_CELLS, max_rows * limits.CELLS_A_ROW)
    archive.getinfo("xl/workbook.xml")
    if sum(part.file_size for part in archive.infolist()) > most_bytes:
        raise Refusal(
            f"Unpacked, this workbook is over {most_bytes // limits.MEGABYTE} MB. "
            "Save it as CSV, or split it."
        )
    # A sheet is loaded as a full rectangle, so one stray cell far away could take all memory.
    # Reading each part also proves that it is no larger than it claims.
    area = 0
    for part in archive.infolist():
        columns, last_row = set(), 0
        for cell in _FILLED_CELL.finditer(archive.read(part)):
            columns.add(cell[1])
            last_row = max(last_row, int(cell[2]))
        area += last_row * max(map(_column_number, columns), default=0)
    if area > most_cells:
        raise Refusal(
            f"This workbook spans more than {most_cells:,} cells. Delete any stray "
            "cell far below or beside the table, or save it as CSV."
        )


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _rows(sheet: Any) -> Iterator[tuple[int, Cells | str]]:
    for line, values in enumerate(sheet.iter_rows(), start=1):
        yield line, [_text(value) for value in values]


def _text(value: Any) -> str:
    # Fifteen digits are all that Excel keeps, and they hide the noise in 7.99 * 3.
    return f"{value:.15g}" if isinstance(value, float) else str(value)
