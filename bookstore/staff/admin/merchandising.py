"""Staff shelves, and pins and blocks on similar shelves."""

from typing import Any

from django.contrib import admin
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from bookstore.core.models import Revision
from bookstore.staff.admin.deleting import CountedDeletion
from bookstore.staff.admin.linked_rows import OrderedInline
from bookstore.staff.admin.lists import FastList
from recommendations.models import SimilarOverride, StaffPick, StaffShelf
from recommendations.shelves import ShelfKey, ShelfKind, Shelves, Viewer


class DisplayAdmin(CountedDeletion, FastList):
    """Tells every web process that what it shows has changed."""

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        Revision.bump(Revision.Topic.DISPLAY)

    @transaction.atomic
    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        queryset.delete()
        Revision.bump(Revision.Topic.DISPLAY)


class PickInline(OrderedInline):
    model = StaffPick
    fields = ["book", "note", "ORDER"]
    autocomplete_fields = ["book"]
    extra = 3
    verbose_name, verbose_name_plural = "book", "books"


@admin.register(StaffShelf)
class StaffShelfAdmin(DisplayAdmin):
    list_display = ["title", "showing", "starts_on", "ends_on", "books", "position"]
    ordering = ["position", "pk"]
    fields = ["title", "slug", "starts_on", "ends_on", "position"]
    prepopulated_fields = {"slug": ["title"]}
    inlines = [PickInline]

    def get_form(self, *args: Any, **kwargs: Any) -> Any:
        return super().get_form(*args, labels={"slug": "Name in links"}, **kwargs)

    def showing(self, shelf: StaffShelf) -> str:
        today = timezone.localdate()
        if shelf.starts_on and today < shelf.starts_on:
            return "Not yet"
        if shelf.ends_on and shelf.ends_on < today:
            return "Ended"
        if Shelves(Viewer.visitor()).get(ShelfKey(ShelfKind.STAFF, shelf.pk), 1).items:
            return "Now"
        if not shelf.picks.exists():
            return "Cannot show: it has no books"
        return "Cannot show: its books are all hidden or out of stock"

    def books(self, shelf: StaffShelf) -> int:
        return shelf.picks.count()


@admin.register(SimilarOverride)
class SimilarOverrideAdmin(DisplayAdmin):
    list_display = ["book", "action", "other"]
    list_select_related = ["book", "other"]
    list_filter = ["action"]
    search_fields = ["book__title", "other__title"]
    fields = ["book", "action", "other"]
    autocomplete_fields = ["book", "other"]

    def get_form(self, *args: Any, **kwargs: Any) -> Any:
        labels = {"book": "On the similar shelf of", "other": "This book"}
        return super().get_form(*args, labels=labels, **kwargs)
