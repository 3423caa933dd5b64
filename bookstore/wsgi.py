import os
from contextlib import suppress

from django.core.wsgi import get_wsgi_application
from django.db import DatabaseError, connection
from django.urls import get_resolver

from bookstore.operations.connections import manage_connections

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "bookstore.settings")
application = get_wsgi_application()


def _warm_up() -> None:
    """Loads what the first visitor would otherwise wait for."""
    from bookstore.catalog.index import current_index
    from recommendations.live import live_model

    get_resolver().check()
    with suppress(DatabaseError):
        live_model()
        current_index()
    connection.close()


manage_connections()
_warm_up()
