"""Upkeep of the embedded broker, a SQLite file that kombu's SQLAlchemy transport uses."""

import sqlite3
from contextlib import closing

from django.conf import settings

from bookstore.celery import app


def prepare() -> None:
    """Creates its tables and queues, which processes that start together would race to do."""
    if settings.EMBEDDED_BROKER:
        _execute("PRAGMA journal_mode=WAL")
        with app.connection_for_write() as connection:
            for queue in app.amqp.queues.values():
                queue(connection.default_channel).declare()
            # The transport keeps its connections, which the workers would inherit.
            session = connection.default_channel.session  # type: ignore[attr-defined]
            session.close()
            session.get_bind().dispose()


def prune_delivered() -> None:
    """The transport only marks a message as delivered, and never deletes it."""
    if settings.EMBEDDED_BROKER:
        _execute("DELETE FROM kombu_message WHERE NOT visible")


def _execute(sql: str) -> None:
    with closing(sqlite3.connect(str(settings.EMBEDDED_BROKER), timeout=30)) as database, database:
        database.execute(sql)
