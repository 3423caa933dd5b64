"""A reader in plain SQL, since building a queryset costs more than running it."""

from collections.abc import Sequence
from typing import Any

from django.db import DEFAULT_DB_ALIAS

from bookstore.core.sql import fetch_all
from bookstore.readers.models import Reader

# In the model's order. Any other field is loaded if it is used.
_FIELDS = ("id", "user_id", "external_id", "birth_year", "region")
READER_COLUMNS = ", ".join(f"r.{name}" for name in _FIELDS)


def reader_from(row: Sequence[Any]) -> Reader:
    return Reader.from_db(DEFAULT_DB_ALIAS, _FIELDS, row)


def reader_called(external_id: str) -> Reader | None:
    query = f"SELECT {READER_COLUMNS} FROM readers_reader r WHERE r.external_id = %s"
    return next(map(reader_from, fetch_all(query, [external_id])), None)
