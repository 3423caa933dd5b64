"""Sign-in accounts, of readers and of staff."""

from datetime import timedelta
from importlib import import_module
from typing import Any

from allauth.account.models import EmailAddress
from django import forms
from django.conf import settings
from django.contrib import admin
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path
from django.utils import timezone
from django.views.decorators.http import require_POST

from bookstore.readers.accounts import delete_reader, reader_of
from bookstore.readers.addresses import accounts_at, set_address
from bookstore.readers.models import Reader
from bookstore.readers.reset_links import reset_link
from bookstore.staff.admin.deleting import CountedDeletion, dependants_of
from bookstore.staff.admin.lists import FastList
from bookstore.staff.admin.people import may_delete, may_manage
from bookstore.staff.screens import render_screen


class AccountForm(forms.ModelForm):
    """There is no password here: a reset link lets its owner choose one."""

    def clean_username(self) -> str:
        username = self.cleaned_data["username"]
        others = type(self.instance).objects.exclude(pk=self.instance.pk)
        if others.filter(username__iexact=username).exists():
            raise forms.ValidationError("Another account has this username.")
        return username

    def clean_email(self) -> str:
        email = self.cleaned_data["email"].lower()
        # Accounts may share an unconfirmed address, and staff must still be able to edit them.
        if email == self.instance.email.lower():
            return email
        if email and any(user != self.instance for user in accounts_at(email)):
            raise forms.ValidationError("Another account has this address.")
        return email

    def clean(self) -> dict[str, Any] | None:
        values = self.cleaned_data
        has_role = values.get("groups") or values.get("is_superuser")
        if has_role and "is_staff" in self.fields and not values.get("is_staff"):
            self.add_error("is_staff", "Tick this too, or they cannot open the back office.")
        return super().clean()


# These would register their admins after this module. One form here replaces both.
import_module("django.contrib.auth.admin")
import_module("allauth.account.admin")
admin.site.unregister([User, EmailAddress])

ACCESS: list[Any] = ["is_active", "is_staff", "groups", "is_superuser"]


@admin.register(User)
class AccountAdmin(CountedDeletion, FastList):
    list_display = ["username", "email", "is_staff", "is_active", "last_login"]
    list_filter = ["is_staff", "is_active", "groups"]
    search_fields = ["username", "email"]
    form = AccountForm
    fieldsets = [(None, {"fields": ["username", "email"]}), ("Access", {"fields": ACCESS})]
    autocomplete_fields = ["groups"]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        if obj == request.user:
            return ACCESS  # Nobody locks themselves out.
        return [] if request.user.is_superuser else ["is_staff", "groups", "is_superuser"]

    def has_change_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return super().has_change_permission(request, obj) and may_manage(request, obj)

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return may_delete(request, obj) if obj else super().has_delete_permission(request)

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        if not change:
            obj.set_unusable_password()
        obj.save()
        if "email" in form.changed_data:
            set_address(user=obj, email=obj.email)

    def response_add(self, request: HttpRequest, obj: User, post_url_continue: Any = None) -> Any:
        if "_save" in request.POST and "_popup" not in request.POST:
            return self._show_reset_link(request, obj)
        return super().response_add(request, obj, post_url_continue)

    def dependants(self, doomed: list[Any]) -> list[tuple[str, QuerySet[Any], Any]]:
        return dependants_of(Reader, Reader.objects.filter(user__in=doomed))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        for user in queryset:
            delete_reader(reader=reader_of(user))

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_POST(self.reset_link_view))
        return [path("<int:pk>/reset-link/", view, name="reset_link"), *super().get_urls()]

    def reset_link_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        if not self.has_change_permission(request):
            raise PermissionDenied
        user = get_object_or_404(User, pk=pk)
        if not self.has_change_permission(request, user):
            raise PermissionDenied
        self.log_change(request, user, "Issued a password reset link.")
        return self._show_reset_link(request, user)

    def _show_reset_link(self, request: HttpRequest, user: User) -> HttpResponse:
        return render_screen(
            request,
            "staff/reset_link.html",
            title=f"Password link for {user}",
            account=user,
            link=reset_link(user, request),
            expires=timezone.now() + timedelta(seconds=settings.PASSWORD_RESET_TIMEOUT),
        )
