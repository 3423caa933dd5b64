"""A large file's records wait on disk, and are compared with the catalogue a part at a time."""

import pickle
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, MutableMapping
from typing import IO

from bookstore.catalog.importing.records import BookRecord
from bookstore.catalog.titles import title_key

# A row and its book take about 14 kB while they are compared.
MOST_ROWS_AT_ONCE = 20_000
ROWS_IN_A_PART = 10_000
_AFTER_MAIN_TITLE = re.compile(r"(?<=.)[:(\[].*", re.DOTALL)


class StoredRecords(MutableMapping[int, BookRecord]):
    """Records by line, in a temporary file."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._offsets: dict[int, int] = {}

    def __setitem__(self, line: int, record: BookRecord) -> None:
        self._offsets[line] = self._file.seek(0, 2)
        pickle.dump(record, self._file)

    def __getitem__(self, line: int) -> BookRecord:
        self._file.seek(self._offsets[line])
        return pickle.load(self._file)  # Nobody else can open a temporary file.

    def __delitem__(self, line: int) -> None:
        del self._offsets[line]

    def __iter__(self) -> Iterator[int]:
        return iter(self._offsets)

    def __len__(self) -> int:
        return len(self._offsets)


def in_parts(records: Mapping[int, BookRecord]) -> list[list[int]]:
    """The lines of each part. Rows that share a code or a main title are in the same one."""
    if len(records) <= MOST_ROWS_AT_ONCE:
        return [list(records)]
    leads_to: dict[int, int] = {}  # From each line, towards the first line of its group.

    def first(line: int) -> int:
        while leads_to[line] != line:
            leads_to[line] = leads_to[leads_to[line]]
            line = leads_to[line]
        return line

    seen: dict[int, int] = {}
    for line, record in records.items():
        leads_to[line] = line
        for name in _names(record):
            earlier, later = sorted((first(seen.setdefault(hash(name), line)), first(line)))
            leads_to[later] = earlier
    groups = defaultdict(list)
    for line in records:
        groups[first(line)].append(line)
    parts: list[list[int]] = [[]]
    for group in groups.values():
        if len(parts[-1]) >= ROWS_IN_A_PART:
            parts.append([])
        parts[-1] += group
    return [sorted(part) for part in parts]


def _names(record: BookRecord) -> list[tuple[str, str]]:
    names = [
        *(
            (field, getattr(record, field))
            for field in ("book_id", "goodreads_id", "sku", "product")
        ),
        *(("isbn", isbn) for isbn in (record.isbn, *record.other_isbns)),
        ("title", record.title and title_key(_AFTER_MAIN_TITLE.sub("", record.title))),
    ]
    return [name for name in names if name[1]]
