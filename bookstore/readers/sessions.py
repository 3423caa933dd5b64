"""Django's sessions in the database, with the query that every signed-in request makes prepared."""

from typing import Any

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models.functions import Now

from bookstore.core.prepared import prepared_lookup

_live_session = prepared_lookup(Session.objects.filter(expire_date__gt=Now()), "session_key")


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        session = _live_session(self.session_key or "")
        # Django's own also forgets a key that leads nowhere, so that nobody can choose theirs.
        return self.decode(session.session_data) if session else super().load()
