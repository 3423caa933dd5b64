"""What points at a row, which merging must move and deleting must count."""

from typing import Any

from django.db.models import Count, ForeignKey, Model, OuterRef, Subquery
from django.db.models.functions import Coalesce


def pointers_to(model: type[Model]) -> list["ForeignKey[Any, Any]"]:
    """Every foreign key to the model, those of many-to-many tables included."""
    return [
        relation.remote_field
        for relation in model._meta.get_fields(include_hidden=True)
        if not relation.concrete and isinstance(relation.remote_field, ForeignKey)
    ]


def count_of(pointer: "ForeignKey[Any, Any]") -> Coalesce:
    """How many rows point at each one. Unlike a join, it counts only for the rows on the page."""
    rows = pointer.model._default_manager.filter(**{pointer.name: OuterRef("pk")}).order_by()
    return Coalesce(Subquery(rows.values(pointer.name).annotate(n=Count("*")).values("n")), 0)
