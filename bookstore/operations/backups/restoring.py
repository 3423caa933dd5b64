"""Putting a backup in the place of whatever the database holds."""

import sqlite3
import zlib
from contextlib import closing
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import orjson
from django.core.files import File
from django.core.files.storage import storages
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model
from django.utils import timezone

from bookstore.core.bulk import insert_rows
from bookstore.core.errors import Refusal
from bookstore.core.jobs import Progress
from bookstore.core.models import Job, Revision
from bookstore.core.sql import fetch_all
from bookstore.letters.subscriptions import pass_over_due_letters
from bookstore.operations.backups import layout

_FROM_A_LATER_RELEASE = "A later release of Grundy made this backup. Upgrade, then restore it."
_NOT_NATIVE_TO_JSON = {"DateField", "DateTimeField", "DecimalField", "JSONField", "UUIDField"}


def restore_backup(path: Path, *, overwrite: bool, progress: Progress) -> dict[str, Any]:
    """Returns the manifest. A refused or damaged file changes nothing."""
    replacing = layout.there_is_a_shop()
    if replacing and not overwrite:
        raise Refusal("There is a shop here already. To replace all of it, add --overwrite.")
    progress("Checking the file", 0)
    manifest = _checked_manifest(path)
    if database_is_in_use():
        raise Refusal(
            "The site, a worker or another command is using this database. Stop it, then restore."
        )
    migrations = [(app, name) for app, name in manifest["migrations"]]
    executor = MigrationExecutor(connection)
    if not set(migrations) <= executor.loader.graph.nodes.keys():
        raise Refusal(_FROM_A_LATER_RELEASE)
    models = layout.tables_at(executor.loader, migrations)
    with ZipFile(path) as archive:
        try:
            # SQLite changes tables inside a transaction only if its checks were turned off first.
            with connection.constraint_checks_disabled(), transaction.atomic():
                if set(migrations) != set(executor.loader.graph.leaf_nodes()):
                    _start_again_at(migrations)
                _empty_tables()
                for number, model in enumerate(models):
                    progress(f"Restoring {model._meta.db_table}", number / len(models))
                    _load_table(archive, model, manifest["tables"][model._meta.db_table]["columns"])
                connection.check_constraints()
                connection.ops.execute_sql_flush(
                    connection.ops.sequence_reset_sql(no_style(), models)
                )
        except (DataError, IntegrityError) as error:
            raise Refusal(f"This database does not take the backup's rows: {error}") from error
        for storage in layout.STORAGES:
            restored = _load_files(archive, storage)
            # With no shop here, other files may be those of one in another database.
            if replacing:
                for name in set(layout.file_names(storages[storage])) - restored:
                    storages[storage].delete(name)
    call_command("migrate", verbosity=0, interactive=False)
    _end_unfinished_jobs()
    pass_over_due_letters()
    for topic in Revision.Topic:
        Revision.bump(topic)
    return manifest


def _end_unfinished_jobs() -> None:
    """A worker would take them up again, even the import that the restore was meant to undo."""
    Job.objects.filter(state__in=Job.UNFINISHED).update(
        state=Job.State.FAILED,
        finished_at=timezone.now(),
        error="The shop was restored from a backup taken before this had finished. Start it again.",
    )


def _checked_manifest(path: Path) -> dict[str, Any]:
    try:
        with ZipFile(path) as archive:
            if damaged := archive.testzip():
                raise BadZipFile(f"{damaged} fails its checksum")
            manifest = orjson.loads(archive.read(layout.MANIFEST))
            written_as = manifest["format"]
    except (BadZipFile, zlib.error, KeyError, TypeError, orjson.JSONDecodeError) as error:
        raise Refusal(f"{path} is not a whole Grundy backup: {error}") from error
    if written_as != layout.FORMAT:
        raise Refusal(_FROM_A_LATER_RELEASE)
    return manifest


def _start_again_at(migrations: layout.Migrations) -> None:
    """Gives the database the tables of the release that made the backup."""
    with connection.schema_editor() as editor:
        for table in [*_tables(), "django_migrations"]:
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})
    MigrationExecutor(connection).migrate(migrations)
    # On PostgreSQL a foreign key that was just added is checked row by row. This defers it again.
    connection.check_constraints()


def _tables() -> list[str]:
    return connection.introspection.django_table_names(only_existing=True)


def _empty_tables() -> None:
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), _tables()))


def _load_table(archive: ZipFile, model: type[Model], columns: list[str]) -> None:
    fields = layout.columns_of(model)
    to_convert = [
        (index, fields[column])
        for index, column in enumerate(columns)
        if fields[column].get_internal_type() in _NOT_NATIVE_TO_JSON
    ]
    with archive.open(layout.table_member(model)) as member:
        for line in member:
            rows = orjson.loads(line)
            for index, field in to_convert:
                for row in rows:
                    if row[index] is not None:
                        row[index] = field.get_db_prep_save(field.to_python(row[index]), connection)
            insert_rows(model, columns, rows)


def _load_files(archive: ZipFile, storage_name: str) -> set[str]:
    storage, prefix = storages[storage_name], layout.files_prefix(storage_name)
    names = {name.removeprefix(prefix) for name in archive.namelist() if name.startswith(prefix)}
    for name in names:
        with archive.open(prefix + name) as content:
            storage.delete(name)
            storage.save(name, File(content))
    return names


_OTHER_SESSIONS = """
    SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()
    AND application_name = current_setting('application_name') AND backend_type = 'client backend'
"""


def database_is_in_use() -> bool:
    """Whether another of Grundy's processes has the database open, on this host or any other."""
    if connection.vendor == "postgresql":
        return bool(fetch_all(_OTHER_SESSIONS))
    # In WAL mode even an idle connection holds a shared lock on the file.
    connection.close()
    with closing(sqlite3.connect(connection.settings_dict["NAME"], timeout=1)) as database:
        try:
            database.executescript("PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            return True
    return False
