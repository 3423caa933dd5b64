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


def prepared_lookup(queryset: QuerySet[Row], field: str) -> Callable[[str | int], Row | None]:
    """`queryset.filter(field=value).first()` for a unique field, compiled on its first use only."""

    @cache
    def compiled() -> tuple[Any, str, Any]:
        query = queryset.filter(**{field: RawSQL("%s", [_VALUE])}).query
        compiler = query.get_compiler(DEFAULT_DB_ALIAS)
        return compiler, *compiler.as_sql()

    def look_up(value: str | int) -> Row | None:
        compiler, sql, parameters = compiled()
        rows = fetch_all(sql, [value if given is _VALUE else given for given in parameters])
        columns, model = compiler.select, compiler.klass_info
        names = [columns[index][0].target.attname for index in model["select_fields"]]
        for row in compiler.results_iter([rows]):
            found = queryset.model.from_db(DEFAULT_DB_ALIAS, names, row[: len(names)])
            # The stubs are those of a later Django.
            for related in get_related_populators(model, columns, DEFAULT_DB_ALIAS):  # type: ignore[call-arg]
                related.populate(row, found)
            return found
        return None

    return look_up
