from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from bookstore.core.models import Shop


@admin.register(Shop)
class ShopAdmin(admin.ModelAdmin):
    """One form and no list. The row is made when the form is first saved."""

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not self.has_view_or_change_permission(request):
            raise PermissionDenied
        return redirect("admin:core_shop_change", Shop().pk)

    def get_object(self, request: HttpRequest, object_id: str, from_field: Any = None) -> Shop:
        return Shop.load()

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
