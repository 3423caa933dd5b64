from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from bookstore.staff.merging.mergeables import MOST_IN_A_MERGE, merge_url
from bookstore.staff.permissions import to_merge


class MergeAction(admin.ModelAdmin):
    def has_merge_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perms(to_merge(str(self.opts.model_name)))

    @admin.action(description="Merge selected %(verbose_name_plural)s", permissions=["merge"])
    def merge(self, request: HttpRequest, queryset: QuerySet[Any]) -> HttpResponse | None:
        ids = list(queryset.values_list("pk", flat=True)[: MOST_IN_A_MERGE + 1])
        if 2 <= len(ids) <= MOST_IN_A_MERGE:
            return redirect(merge_url(str(self.opts.model_name), ids))
        messages.warning(request, f"Tick from 2 to {MOST_IN_A_MERGE} rows to merge them.")
        return None
