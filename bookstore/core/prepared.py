"""Look-ups that nearly every request makes. Django compiles a queryset anew each time that it runs,
which for one row takes several times as long as fetching it.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS
from django.db.models import Model, QuerySet
from django.db.models.expressions import RawSQL
from django.db.models.query import get_related_populators

from bookstore.core.sql import fetch_all

Row = TypeVar("Row", bound=Model)

_VALUE = object()


def prepared_filter(queryset: QuerySet[Any, Any], field: str) -> Callable[[str | int], list[Any]]:
    """`list(queryset.filter(field=value))`, compiled on its first use only.

    It gives instances, or tuples if the queryset has `values_list`.
    """

    @cache
    def compiled() -> tuple[Any, str, Any]:
        query = queryset.filter(**{field: RawSQL("%s", [_VALUE])}).query
        compiler = query.get_compiler(DEFAULT_DB_ALIAS)
        return compiler, *compiler.as_sql()

    def run(value: str | int) -> list[Any]:
        compiler, sql, parameters = compiled()
        rows = fetch_all(sql, [value if given is _VALUE else given for given in parameters])
        converted = compiler.results_iter([rows], tuple_expected=True)
        if compiler.query.selected:
            return list(converted)
        return [_instance(compiler, row) for row in converted]

    return run


def prepared_lookup(queryset: QuerySet[Row], field: str) -> Callable[[str | int], Row | None]:
    """The same for a unique field: its one row, or None."""
    rows = prepared_filter(queryset, field)
    return lambda value: next(iter(rows(value)), None)


def _instance(compiler: Any, row: tuple[Any, ...]) -> Model:
    columns, info = compiler.select, compiler.klass_info
    names = [columns[index][0].target.attname for index in info["select_fields"]]
    instance = info["model"].from_db(DEFAULT_DB_ALIAS, names, row[: len(names)])
    # The stubs are those of a later Django.
    for related in get_related_populators(info, columns, DEFAULT_DB_ALIAS):  # type: ignore[call-arg]
        related.populate(row, instance)
    return instance
