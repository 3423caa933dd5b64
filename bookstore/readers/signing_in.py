"""Sign-in, by username or e-mail address, and sessions. Stored sessions name this module."""

from typing import Any

from allauth.account.auth_backends import AuthenticationBackend
from django.contrib.auth.models import User
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models.functions import Now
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


_live_session = prepared_lookup(Session.objects.filter(expire_date__gt=Now()), "session_key")


class SessionStore(db.SessionStore):
    """Django's own, with the query that every signed-in request makes prepared."""

    def load(self) -> dict[str, Any]:
        session = _live_session(self.session_key or "")
        # Django's own also forgets a key that leads nowhere, so that nobody can choose theirs.
        return self.decode(session.session_data) if session else super().load()
