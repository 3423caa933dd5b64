from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import URLField
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from bookstore.catalog.buying import check_pattern
from bookstore.core.errors import Refusal
from bookstore.core.models import Shop
from bookstore.readers.unlinking import queue_unlinking


class ShopForm(forms.ModelForm):
    def clean_buy_url(self) -> str:
        try:
            check_pattern(self.cleaned_data["buy_url"])
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from refusal
        return self.cleaned_data["buy_url"]


@admin.register(Shop)
class ShopAdmin(admin.ModelAdmin):
    """One form and no list. The row is made when the form is first saved."""

    form = ShopForm
    formfield_overrides = {URLField: {"assume_scheme": "https"}}

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not self.has_view_or_change_permission(request):
            raise PermissionDenied
        return redirect("admin:core_shop_change", Shop().pk)

    def get_object(self, request: HttpRequest, object_id: str, from_field: Any = None) -> Shop:
        return Shop.load()

    def save_model(self, request: HttpRequest, obj: Shop, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        transaction.on_commit(queue_unlinking)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
