"""allauth's sign-in, by username or e-mail address. Stored sessions name this class by its path."""

from typing import Any

from allauth.account.auth_backends import AuthenticationBackend
from django.contrib.auth.models import User
from django.http import HttpRequest

from bookstore.core.prepared import prepared_lookup
from bookstore.readers.addresses import accounts_at

# With their reader, which nearly every page needs next.
_open_account = prepared_lookup(User.objects.filter(is_active=True).select_related("reader"), "pk")


class AccountBackend(AuthenticationBackend):
    def authenticate(self, request: HttpRequest | None, **credentials: Any) -> User | None:
        # What was typed also comes as the username, which is tried as an address first. Trying it
        # twice would take two hashes for a known address and one for any other.
        credentials.pop("email", None)
        return super().authenticate(request, **credentials)

    def _authenticate_by_email(self, email: str, password: str) -> User | None:
        accounts = accounts_at(email) if "@" in email else []
        return next((user for user in accounts if self._check_password(user, password)), None)

    def get_user(self, user_id: int) -> User | None:
        return _open_account(user_id)
