"""Plain SQL, for the few paths where building model instances would cost more than the query."""

from collections.abc import Sequence
from typing import Any

from django.db import connection


def fetch_all(sql: str, parameters: Sequence[Any] = ()) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return cursor.fetchall()
