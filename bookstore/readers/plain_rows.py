"""Readers and their accounts in plain SQL, since building a queryset costs more than running it."""

from collections.abc import Sequence
from typing import Any

from django.contrib.auth.models import User
from django.db import DEFAULT_DB_ALIAS

from bookstore.core.sql import fetch_all
from bookstore.readers.models import Reader

# In the model's order. Any other field is loaded if it is used.
_FIELDS = ("id", "user_id", "external_id", "birth_year", "region")
READER_COLUMNS = ", ".join(f"r.{name}" for name in _FIELDS)
_USER_FIELDS = (
    *("id", "password", "is_superuser", "username", "first_name", "last_name", "email"),
    *("is_staff", "is_active"),
)
_SELECT_ACTIVE_USER = f"""
    SELECT {", ".join(f"u.{name}" for name in _USER_FIELDS)}, {READER_COLUMNS}
    FROM auth_user u LEFT JOIN readers_reader r ON r.user_id = u.id WHERE u.id = %s AND u.is_active
"""


def reader_from(row: Sequence[Any]) -> Reader:
    return Reader.from_db(DEFAULT_DB_ALIAS, _FIELDS, row)


def reader_called(external_id: str) -> Reader | None:
    query = f"SELECT {READER_COLUMNS} FROM readers_reader r WHERE r.external_id = %s"
    return next(map(reader_from, fetch_all(query, [external_id])), None)


def active_user(user_id: int) -> User | None:
    """With their reader, if they have one yet."""
    for row in fetch_all(_SELECT_ACTIVE_USER, [user_id]):
        account, reader = row[: len(_USER_FIELDS)], row[len(_USER_FIELDS) :]
        user = User.from_db(DEFAULT_DB_ALIAS, _USER_FIELDS, account)
        if reader[0] is not None:
            user.reader = reader_from(reader)
        return user
    return None
