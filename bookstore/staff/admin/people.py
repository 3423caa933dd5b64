"""What the admins of readers and of accounts share."""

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
