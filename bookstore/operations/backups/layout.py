"""What a backup holds, and under which names."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from django.contrib.auth.models import User
from django.core.files.storage import Storage
from django.db.migrations.loader import MigrationLoader
from django.db.models import Field, Model

from bookstore.catalog.models import Book
from bookstore.core.models import Shop
from bookstore.core.text import counted
from bookstore.readers.models import Reader

FORMAT = 1
MANIFEST = "manifest.json"
STORAGES = ("default", "uploads")
ROWS_PER_LINE = 2000

Migrations = list[tuple[str, str]]

# Neither written, nor read from an earlier release's backup.
_LEFT_OUT = {
    # Models and text vectors are rebuilt from the data.
    *("recommendations_livemodel", "recommendations_modelversion", "recommendations_textvector"),
    # Their keys work as they stand, for whoever reads the file.
    *("django_session", "account_emailconfirmation"),
    # Those workers are not running where the backup is restored.
    "core_heartbeat",
}


def there_is_a_shop() -> bool:
    return any(model.objects.exists() for model in (Book, Reader, User, Shop))


def tables_at(loader: MigrationLoader, migrations: Migrations) -> list[type[Model]]:
    """The models as those migrations left them, so that a later release reads an old backup."""
    models = loader.project_state(migrations).apps.get_models(include_auto_created=True)
    return [
        model for model in models if not model._meta.proxy and model._meta.db_table not in _LEFT_OUT
    ]


def columns_of(model: type[Model]) -> dict[str, "Field[Any, Any]"]:
    return {str(field.column): field for field in model._meta.local_concrete_fields}


def table_member(model: type[Model]) -> str:
    return f"tables/{model._meta.db_table}.jsonl"


def files_prefix(storage: str) -> str:
    return f"files/{storage}/"


def file_names(storage: Storage, folder: str = "") -> Iterator[str]:
    with suppress(FileNotFoundError):
        folders, files = storage.listdir(folder)
        yield from (folder + name for name in files)
        for name in folders:
            yield from file_names(storage, f"{folder}{name}/")


def summary(manifest: dict[str, Any]) -> str:
    rows = {name: table["rows"] for name, table in manifest["tables"].items()}
    tables = {"book": "catalog_book", "reader": "readers_reader", "rating": "readers_rating"}
    chief = ", ".join(counted(rows[table], noun) for noun, table in tables.items())
    whole = f"{counted(sum(rows.values()), 'row')} and {counted(manifest['files'], 'file')}"
    return f"{chief} and all else: {whole}"
