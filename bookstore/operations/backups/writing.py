"""Taking a backup while the site runs."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import orjson
from django.core.files.storage import storages
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model
from django.utils import timezone

from bookstore.core.batches import batched
from bookstore.core.errors import Refusal
from bookstore.core.jobs import Progress
from bookstore.core.whole_files import draft_of
from bookstore.operations.backups import layout

# Django's own transactions would hold SQLite's write lock, and PostgreSQL's see later commits.
_BEGIN_READING = {
    "sqlite": "BEGIN DEFERRED",
    "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
}


def write_backup(path: Path, progress: Progress) -> dict[str, Any]:
    """Returns the manifest. The file appears whole or not at all, and only its owner reads it."""
    # As when cron lacks the site's variables. An empty backup must not replace a good one.
    if not layout.there_is_a_shop():
        raise Refusal(
            "There is no shop here to back up. "
            "Give this command the same GRUNDY_DATA_DIR and DATABASE_URL as the site."
        )
    loader = MigrationLoader(connection)
    migrations = loader.graph.leaf_nodes()
    models = layout.tables_at(loader, migrations)
    with draft_of(path) as draft:
        draft.touch(mode=0o600)
        with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            tables = {}
            with _one_moment():
                for number, model in enumerate(models):
                    progress(f"Saving {model._meta.db_table}", number / len(models))
                    tables[model._meta.db_table] = _write_table(archive, model)
            manifest = {
                "format": layout.FORMAT,
                "taken_at": timezone.now(),
                "migrations": migrations,
                "tables": tables,
                "files": sum(_write_files(archive, name) for name in layout.STORAGES),
            }
            archive.writestr(layout.MANIFEST, orjson.dumps(manifest))
    return manifest


@contextmanager
def _one_moment() -> Iterator[None]:
    with connection.cursor() as cursor:
        cursor.execute(_BEGIN_READING[connection.vendor])
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _write_table(archive: ZipFile, model: type[Model]) -> dict[str, Any]:
    columns, count = layout.columns_of(model), 0
    rows = model._base_manager.order_by().values_list(*(f.attname for f in columns.values()))
    with archive.open(layout.table_member(model), "w", force_zip64=True) as member:
        for batch in batched(rows.iterator(layout.ROWS_PER_LINE), layout.ROWS_PER_LINE):
            member.write(orjson.dumps(batch, default=str) + b"\n")
            count += len(batch)
    return {"columns": list(columns), "rows": count}


def _write_files(archive: ZipFile, storage_name: str) -> int:
    storage, count = storages[storage_name], 0
    for name in layout.file_names(storage):
        with (
            suppress(FileNotFoundError),  # An upload is deleted once it has been imported.
            storage.open(name) as file,
            archive.open(layout.files_prefix(storage_name) + name, "w", force_zip64=True) as member,
        ):
            shutil.copyfileobj(file, member)
            count += 1
    return count
