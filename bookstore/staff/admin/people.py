"""What the admins of readers and of accounts share."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import User
from django.http import HttpRequest


def may_manage(request: HttpRequest, account: User | None) -> bool:
    """Whoever could change a colleague's account could take it over, so only superusers may."""
    is_colleague = account is not None and (account.is_staff or account.is_superuser)
    return not is_colleague or request.user.is_superuser


def may_delete(request: HttpRequest, account: User) -> bool:
    """Never their own, so that a shop always keeps a superuser."""
    allowed = request.user.has_perms(["auth.delete_user", "readers.delete_reader"])
    return allowed and may_manage(request, account) and account != request.user


class NamelessHistory(admin.ModelAdmin):
    """Keeps people's names out of the admin's history, which outlives their accounts."""

    def log_addition(self, request: HttpRequest, obj: Any, message: Any) -> LogEntry:
        return self._nameless(super().log_addition(request, obj, message))

    def log_change(self, request: HttpRequest, obj: Any, message: Any) -> LogEntry:
        return self._nameless(super().log_change(request, obj, message))

    def log_deletions(self, request: HttpRequest, queryset: Any) -> list[LogEntry]:
        return [self._nameless(entry) for entry in super().log_deletions(request, queryset)]

    def _nameless(self, entry: LogEntry) -> LogEntry:
        entry.object_repr = f"{self.opts.verbose_name} {entry.object_id}"
        entry.save(update_fields=["object_repr"])
        return entry
