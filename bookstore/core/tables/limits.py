"""How large a file may be. Each limit is far above a real shop's files."""

MEGABYTE = 1024 * 1024

MAX_FILE_BYTES = 500 * MEGABYTE
MAX_STREAM_BYTES = 4000 * MEGABYTE  # ONIX and MARC are never held in memory whole.
MAX_UNPACKED_BYTES = 400 * MEGABYTE
MAX_SHEET_CELLS = 20_000_000
# An importer that takes few rows takes a smaller workbook too.
UNPACKED_BYTES_A_ROW = 3000
CELLS_A_ROW = 100
# What reading a workbook may take: a base, and more for each unpacked byte, up to so much a cell.
SHEET_MEMORY = 64 * MEGABYTE
SHEET_MEMORY_A_BYTE = 20
SHEET_MEMORY_A_CELL = 100
MAX_CELL_CHARACTERS = 1_000_000
MAX_ROWS = 500_000
MAX_ACTIVITY_ROWS = 30_000_000
