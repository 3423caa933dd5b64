"""Reading and writing many rows, each database's fastest way."""

import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from django.db import connection, connections, transaction
from django.db.models import DateField, DecimalField, JSONField, Model, QuerySet

from bookstore.core.batches import batched


def writing(*, unless: bool) -> AbstractContextManager[None]:
    """A transaction, but not for a dry run: on SQLite it would hold up every writer."""
    return nullcontext() if unless else transaction.atomic()


def lock_topic(topic: str) -> None:
    """Waits for any other transaction on this topic. Call it before locking any row."""
    if connection.vendor == "postgresql":  # SQLite has one writer at a time anyway.
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [zlib.crc32(topic.encode())])


def lock_rows(rows: QuerySet[Any]) -> None:
    """In the order of their keys, so that two transactions cannot each wait for the other."""
    list(rows.select_for_update(no_key=True).order_by("pk").values_list("pk"))


def rows_among(
    model: type[Model], columns: Sequence[str], field: str, values: Iterable[Any]
) -> Iterator[Any]:
    """The rows whose `field` is one of any number of values, as tuples."""
    for batch in batched(values):
        yield from model._default_manager.filter(**{f"{field}__in": batch}).values_list(*columns)


def insert_rows(
    model: type[Model],
    columns: Sequence[str],
    rows: Sequence[Sequence[Any]],
    *,
    ignore_conflicts: bool = False,
) -> None:
    """Each row is the values of `columns`, ready for the database."""
    quote = connection.ops.quote_name
    target = f"{quote(model._meta.db_table)} ({', '.join(map(quote, columns))})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql" and not ignore_conflicts:
            with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            ending = " ON CONFLICT DO NOTHING" if ignore_conflicts else ""
            values = ", ".join(["%s"] * len(columns))
            cursor.executemany(f"INSERT INTO {target} VALUES ({values}){ending}", rows)


def insert_values(
    model: type[Model], rows: Sequence[Mapping[str, Any]], *, ignore_conflicts: bool = False
) -> None:
    """Like bulk_create, several times faster. Defaults are worked out once for all the rows."""
    database = connections["default"]
    defaults = {
        field.attname: field.get_db_prep_save(field.get_default(), database)
        for field in model._meta.concrete_fields
        if not field.primary_key
    }
    filled = [list((defaults | row).values()) for row in _adapted(model, rows)]
    insert_rows(model, list(defaults), filled, ignore_conflicts=ignore_conflicts)


def update_rows(model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Each row is the values of `columns`, ready for the database, and then the primary key.

    QuerySet.bulk_update builds a CASE expression for every value, which is far slower.
    """
    quote = connection.ops.quote_name
    assignments = ", ".join(f"{quote(column)} = %s" for column in columns)
    with connection.cursor() as cursor:
        cursor.executemany(
            f"UPDATE {quote(model._meta.db_table)} SET {assignments} WHERE id = %s", list(rows)
        )


def update_values(model: type[Model], changes: Mapping[int, Mapping[str, Any]]) -> None:
    """Sets the given columns of each row, by primary key, and leaves its others alone."""
    by_columns: dict[tuple[str, ...], list[list[Any]]] = {}
    for pk, row in zip(changes, _adapted(model, changes.values()), strict=True):
        if row:
            by_columns.setdefault(tuple(row), []).append([*row.values(), pk])
    for columns, rows in by_columns.items():
        update_rows(model, columns, rows)


def _adapted(model: type[Model], rows: Iterable[Mapping[str, Any]]) -> Iterator[dict[str, Any]]:
    database = connections["default"]
    special = [
        field
        for field in model._meta.concrete_fields
        if isinstance(field, DateField | DecimalField | JSONField)
    ]
    for row in rows:
        yield dict(row) | {
            field.attname: field.get_db_prep_save(row[field.attname], database)
            for field in special
            if field.attname in row
        }
