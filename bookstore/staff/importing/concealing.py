"""An upload is kept for days, so customers' details are taken out of it as soon as it is read."""

import csv
import io
import tempfile

from django.core.files.base import ContentFile, File
from django.core.files.storage import storages

from bookstore.core.importing.importer import Concealer
from bookstore.core.tables.table import Table

_STRAY_QUOTE = '"?"?\n'


def keep_concealed(name: str, table: Table, concealed: Concealer) -> None:
    """Replaces the file by text that has the same rows on the same lines."""
    storage, grid = storages["uploads"], table.grid
    with tempfile.TemporaryFile() as file:
        text = io.TextIOWrapper(file, grid.encoding or "utf-8-sig", "replace", newline="")
        writer = csv.writer(text, delimiter=grid.delimiter or ",", lineterminator="\n")
        written, changed = 0, False
        for line, cells in table.every_row():
            text.write("\n" * (line - written - 1))
            written = line
            if isinstance(cells, str):
                text.write(_STRAY_QUOTE)
                changed = True
                continue
            shown = cells if table.is_header(cells) else concealed(cells)
            changed = changed or shown != cells
            writer.writerow(" ".join(cell.splitlines()) for cell in shown)
        text.flush()
        if changed:
            if original_digest(name) is None:
                storage.save(f"{name}.digest", ContentFile(str(table.digest).encode()))
            storage.delete(name)
            storage.save(name, File(file))


def original_digest(name: str) -> int | None:
    """By which a concealed file is still the one that was uploaded."""
    if not storages["uploads"].exists(f"{name}.digest"):
        return None
    with storages["uploads"].open(f"{name}.digest") as file:
        return int(file.read())
