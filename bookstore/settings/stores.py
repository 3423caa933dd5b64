"""Where the shop keeps things: database, cache, models and uploads."""

from typing import Any

from bookstore.settings.environment import DATA_DIR, env

_sqlite = {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "shop.sqlite3"}
_database: dict[str, Any] = env.db_url("DATABASE_URL") if env.str("DATABASE_URL", "") else _sqlite
_database["CONN_MAX_AGE"] = None
if _database["ENGINE"] == _sqlite["ENGINE"]:
    _database["OPTIONS"] = {
        # A transaction that starts by reading cannot wait for the write lock; one that takes
        # the lock at once can.
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": (
            "PRAGMA journal_mode=WAL; PRAGMA cache_size=-32768; PRAGMA journal_size_limit=67108864"
        ),
    }
DATABASES = {"default": _database}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# On disk, so that rate limits hold across processes.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.filebased.FileBasedCache",
        "LOCATION": DATA_DIR / "cache",
    }
}


def _storage(folder: str) -> dict[str, Any]:
    return {
        "BACKEND": "django.core.files.storage.FileSystemStorage",
        "OPTIONS": {"location": DATA_DIR / folder},
    }


MEDIA_URL = "/media/"
STORAGES = {
    "default": _storage("media"),  # Covers, which anyone may see.
    "uploads": _storage("uploads"),  # Files being imported and their reports, which are private.
    "models": _storage("models"),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
