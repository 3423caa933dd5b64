import pickle
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from django.conf import settings

ROWS_IN_A_PART = 80_000


class Spool:
    """Checked rows, waiting on disk in parts that each fit in memory and in one transaction.

    All rows with one key are in one part, in their order. A reader's rows can therefore be
    compared with each other, and land side by side in the database's index.
    """

    def __init__(self, file: IO[bytes], most_rows: int) -> None:
        self._file = file
        self.parts = most_rows // ROWS_IN_A_PART + 1
        self._waiting: list[list[Any]] = [[] for _ in range(self.parts)]
        self._offsets: list[list[int]] = [[] for _ in range(self.parts)]

    def part_for(self, key: str) -> list[Any]:
        """The list to append this key's rows to."""
        return self._waiting[zlib.crc32(key.encode()) % self.parts]

    def flush(self) -> None:
        for rows, offsets in zip(self._waiting, self._offsets, strict=True):
            if rows:
                offsets.append(self._file.tell())
                pickle.dump(rows, self._file)
                rows.clear()

    def read(self, part: int) -> list[Any]:
        rows = []
        for offset in self._offsets[part]:
            self._file.seek(offset)
            rows += pickle.load(self._file)  # Nobody else can open a temporary file.
        return rows


@contextmanager
def spool_for(most_rows: int) -> Iterator[Spool]:
    # In the data folder, because the system's temporary folder is often held in memory.
    with tempfile.TemporaryFile(dir=settings.DATA_DIR) as file:
        yield Spool(file, most_rows)
