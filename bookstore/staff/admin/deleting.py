"""Delete pages that count what goes with a row, where Django would load and list all of it."""

from typing import Any

from django.contrib import admin
from django.db import models
from django.db.models import QuerySet
from django.http import HttpRequest

from bookstore.staff.relations import pointers_to

MOST_AT_ONCE = 500  # The confirmation page has a field for each.


class CountedDeletion(admin.ModelAdmin):
    """Subclasses put what a deletion involves in `delete_queryset`, which serves one row too."""

    delete_confirmation_template = delete_selected_confirmation_template = "staff/delete.html"
    deletion_advice = ""  # Shown when one is refused.

    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        self.delete_queryset(request, self.model._default_manager.filter(pk=obj.pk))

    def get_deleted_objects(
        self, objs: Any, request: HttpRequest
    ) -> tuple[list[str], dict[str, int], set[str], list[str]]:
        """Their names, what goes with them, what this user may not delete, and what forbids it."""
        doomed = list(objs[: MOST_AT_ONCE + 1])
        if len(doomed) > MOST_AT_ONCE:
            return [], {}, set(), [f"You can delete {MOST_AT_ONCE} at a time at most."]
        withheld = {str(row) for row in doomed if not self.has_delete_permission(request, row)}
        going: dict[str, int] = {}
        obstacles = []
        for name, rows, on_delete in self.dependants(doomed):
            if not (count := rows.count()):
                continue
            if on_delete is models.PROTECT:
                obstacles.append(f"{name.capitalize()} that would be lost: {count:,}")
            elif on_delete is models.CASCADE:
                going[name] = going.get(name, 0) + count
        if obstacles and self.deletion_advice:
            obstacles.append(self.deletion_advice)
        return [str(row) for row in doomed], going, withheld, obstacles

    def dependants(self, doomed: list[Any]) -> list[tuple[str, QuerySet[Any], Any]]:
        return dependants_of(self.model, doomed)


def dependants_of(model: type[models.Model], doomed: Any) -> list[tuple[str, QuerySet[Any], Any]]:
    """Each kind of row that points at these: its name, its rows, and what deleting does to it."""
    return [
        (
            str(pointer.model._meta.verbose_name_plural),
            pointer.model._default_manager.filter(**{f"{pointer.name}__in": doomed}),
            pointer.remote_field.on_delete,
        )
        for pointer in pointers_to(model)
    ]
