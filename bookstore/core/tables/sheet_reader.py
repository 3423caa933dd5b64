"""Prints the sheets of the workbook on standard input, as lines of JSON: a name, then its rows.

This is a program of its own, because a few bytes of a workbook can ask the parser for gigabytes,
and a parser that cannot have them ends its process. It imports nothing of Grundy's.
"""

import io
import sys
from contextlib import suppress

import orjson
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

TOO_MANY_CELLS, TOO_MUCH_TEXT = 3, 4  # Exit codes.


def main(memory: int, cells: int, text: int) -> int:
    """Given the most that it may use of each."""
    data = sys.stdin.buffer.read()
    with suppress(ImportError, ValueError):  # Only Linux is sure to enforce this.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
    write, a_line = sys.stdout.buffer.write, orjson.OPT_APPEND_NEWLINE
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    for about in workbook.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet or about.visible != SheetVisibleEnum.Visible:
            continue
        sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
        if not sheet.end:
            continue
        if (cells := cells - (sheet.end[0] + 1) * (sheet.end[1] + 1)) < 0:
            return TOO_MANY_CELLS
        write(orjson.dumps(about.name, option=a_line))
        for values in sheet.iter_rows():
            # Fifteen digits are all that Excel keeps, and they hide the noise in 7.99 * 3.
            row = [f"{value:.15g}" if isinstance(value, float) else str(value) for value in values]
            if (text := text - write(orjson.dumps(row if any(row) else [], option=a_line))) < 0:
                return TOO_MUCH_TEXT
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main(*map(int, sys.argv[1:])))
    except MemoryError:
        sys.exit(TOO_MUCH_TEXT)
