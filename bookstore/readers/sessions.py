"""Django's sessions in the database. Every signed-in page reads one, so that is plain SQL."""

from typing import Any

from django.contrib.sessions.backends import db
from django.db import connection
from django.utils import timezone

from bookstore.core.sql import fetch_all

_SELECT_LIVE = "SELECT session_data FROM django_session WHERE session_key = %s AND expire_date > %s"


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        now = connection.ops.adapt_datetimefield_value(timezone.now())
        rows = fetch_all(_SELECT_LIVE, [self.session_key, now])
        # Django's own also forgets a key that leads nowhere, so that nobody can choose theirs.
        return self.decode(rows[0][0]) if rows else super().load()
