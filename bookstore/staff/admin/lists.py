"""Lists whose cost does not grow with the table."""

from functools import cached_property
from typing import Any

from django.contrib import admin
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.core.paginator import Page, Paginator
from django.db.models import Model, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.text import capfirst

COUNT_UP_TO = 10_000


class CappedPaginator(Paginator):
    """Stops counting, and so offers no pages, past COUNT_UP_TO rows. Search reaches the rest."""

    object_list: QuerySet[Any]

    @cached_property
    def _counted(self) -> int:
        return self.object_list.order_by().values("pk")[: COUNT_UP_TO + 1].count()

    @cached_property
    def count(self) -> int:
        return min(self._counted, COUNT_UP_TO)

    @property
    def has_more(self) -> bool:
        return self._counted > COUNT_UP_TO

    def page(self, number: int | str) -> Page:
        """Finds the page's keys first, so that the database sorts keys and not whole rows."""
        page = super().page(number)
        keys = self.object_list.values_list("pk", flat=True)
        first = (page.number - 1) * self.per_page
        page.object_list = self.object_list.filter(pk__in=list(keys[first : first + self.per_page]))
        return page


class FastList(admin.ModelAdmin):
    paginator = CappedPaginator
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    list_per_page = 40
    sortable_by = []  # Sorting by a column without an index reads the whole table.
    ordering = ["-pk"]

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        changelist = super().get_changelist_instance(request)
        # Instead of "Select book to change".
        changelist.title = str(capfirst(self.opts.verbose_name_plural))
        return changelist

    def action_checkbox(self, obj: Model) -> SafeString:
        """Django's own renders three templates for each row, which is a third of the page."""
        return format_html(
            '<input type="checkbox" name="{}" value="{}" class="action-select" '
            'aria-label="Select this object for an action - {}">',
            ACTION_CHECKBOX_NAME,
            obj.pk,
            str(obj),
        )


def list_link(model: type[Model], text: str, **filters: Any) -> str:
    """A link to the model's list, narrowed by the filters."""
    name = f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist"
    return format_html('<a href="{}">{}</a>', reverse(name, query=filters), text)
