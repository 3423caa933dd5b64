"""Whether another of Grundy's processes has the database open, on this host or any other."""

import sqlite3
from contextlib import closing

from django.db import connection

from bookstore.core.sql import fetch_all

_OTHER_SESSIONS = """
    SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()
    AND application_name = current_setting('application_name') AND backend_type = 'client backend'
"""


def database_is_in_use() -> bool:
    if connection.vendor == "postgresql":
        return bool(fetch_all(_OTHER_SESSIONS))
    # In WAL mode even an idle connection holds a shared lock on the file.
    connection.close()
    with closing(sqlite3.connect(connection.settings_dict["NAME"], timeout=1)) as database:
        try:
            database.executescript("PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            return True
    return False
