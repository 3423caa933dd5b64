"""Calls that take many rows. A wrong row is reported, and the others are saved."""

from collections.abc import Iterator
from typing import Any

from drf_spectacular.utils import extend_schema_serializer
from rest_framework import serializers
from rest_framework.exceptions import ValidationError

from bookstore.api.protocol.endpoints import Endpoint
from bookstore.api.protocol.inputs import Input, Many
from bookstore.api.protocol.json import JSON
from bookstore.api.protocol.problems import FieldError, field_errors

Row = JSON | ValidationError


class Rows(Many):
    """Leaves a row's error in its place."""

    def run_child_validation(self, data: list[Any]) -> list[Row]:
        return [self._checked(row) for row in data]

    def _checked(self, row: Any) -> Row:
        try:
            return self.child.run_validation(row)
        except ValidationError as error:
            return error.with_traceback(None)


def batch_of(row: type[Input], most: int) -> type[Input]:
    return type(f"{row.__name__}Batch", (Input,), {"rows": Rows(row(), most)})


class RowError(FieldError):
    row = serializers.IntegerField(help_text="Its place in `rows`, from 0.")


@extend_schema_serializer(component_name="Report")  # Generated clients know it by this name.
class BatchReport(serializers.Serializer):
    added = serializers.IntegerField()
    changed = serializers.IntegerField()
    unchanged = serializers.IntegerField()
    refused = serializers.IntegerField()
    errors = RowError(many=True)  # type: ignore[assignment]


class BatchEndpoint(Endpoint):
    largest_body = 16 * 1024 * 1024

    def initial(self, *args: Any, **kwargs: Any) -> None:
        super().initial(*args, **kwargs)
        self.errors: list[JSON] = []

    def valid_rows(self) -> Iterator[tuple[int, JSON]]:
        for index, row in enumerate(self.body["rows"]):
            if isinstance(row, ValidationError):
                self.errors += ({"row": index} | error for error in field_errors(row.detail))
            else:
                yield index, row

    def refuse(self, index: int, field: str | None, detail: str) -> None:
        self.errors.append({"row": index, "field": field, "detail": detail})

    def report(self, *, added: int, changed: int, unchanged: int) -> JSON:
        return {
            "added": added,
            "changed": changed,
            "unchanged": unchanged,
            "refused": len({error["row"] for error in self.errors}),
            "errors": sorted(self.errors, key=lambda error: error["row"]),
        }
