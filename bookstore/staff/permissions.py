"""Who may do what. A screen asks for the permissions of the rows that it shows or writes."""

from typing import Any

from django.apps import apps
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest

EDITORS = "Catalogue editors"

IMPORT = {
    "books": ("catalog.add_book", "catalog.change_book"),
    "ratings": ("readers.add_rating", "readers.add_sale", "readers.add_reader"),
    "readers": ("readers.add_reader", "readers.change_reader"),
}
TAKE_BACK_SALES = ("readers.delete_sale",)
SPLIT_BOOK = ("catalog.add_book", "catalog.change_book", "catalog.change_edition")
EXPORT_BOOKS = ("catalog.view_book",)
VIEW_AS_READER = ("readers.view_reader", "readers.view_rating", "readers.view_sale")
VIEW_DASHBOARD = ("recommendations.view_livemodel",)
CHANGE_MODEL = ("recommendations.change_livemodel",)

_EDITED = {
    "catalog": ["book", "edition", "credit", "bookgenre", "author", "series", "genre"],
    "recommendations": ["staffshelf", "staffpick", "similaroverride"],
}


def to_merge(model_name: str) -> tuple[str, str]:
    return f"catalog.change_{model_name}", f"catalog.delete_{model_name}"


def require(request: HttpRequest, permissions: tuple[str, ...]) -> None:
    if not request.user.has_perms(permissions):
        raise PermissionDenied


@transaction.atomic
def create_editors_group(**_: Any) -> None:
    """Only if it is missing, so that what a shop has changed in it survives an upgrade."""
    group, created = Group.objects.get_or_create(name=EDITORS)
    if not created:
        return
    for app_label, models in _EDITED.items():
        # Django makes an app's permissions after this app's turn.
        create_permissions(apps.get_app_config(app_label), verbosity=0)
        group.permissions.add(
            *Permission.objects.filter(
                content_type__app_label=app_label, content_type__model__in=models
            )
        )
    group.permissions.add(
        Permission.objects.get_by_natural_key("view_livemodel", "recommendations", "livemodel")
    )
