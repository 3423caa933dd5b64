"""Where the shop keeps things: database, cache, models and uploads."""

from typing import Any

from bookstore.settings.environment import DATA_DIR, REDIS_TIMEOUTS, REDIS_URL, env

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
else:
    # A kept connection may be to a server that has since restarted.
    _database["CONN_HEALTH_CHECKS"] = True
    _database["OPTIONS"] = {"connect_timeout": 5, **_database.get("OPTIONS", {})}
DATABASES = {"default": _database}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# On disk, so that rate limits hold across processes.
_host_cache = {
    "BACKEND": "django.core.cache.backends.filebased.FileBasedCache",
    "LOCATION": DATA_DIR / "cache",
    "OPTIONS": {"MAX_ENTRIES": 5000},
}
CACHES: dict[str, dict[str, Any]] = {"default": _host_cache}
if REDIS_URL:
    CACHES = {
        "default": {"BACKEND": "bookstore.core.cache.RedisOrHostCache"},
        "host": _host_cache,
        "redis": {
            "BACKEND": "django.core.cache.backends.redis.RedisCache",
            "LOCATION": REDIS_URL,
            "OPTIONS": REDIS_TIMEOUTS,
        },
    }


def _storage(folder: str) -> dict[str, Any]:
    if bucket := env.str("GRUNDY_S3_BUCKET", ""):
        options = {
            "bucket_name": bucket,
            "endpoint_url": env.str("GRUNDY_S3_ENDPOINT", "") or None,
            "location": folder,
            "file_overwrite": False,
        }
        return {"BACKEND": "bookstore.core.s3.PrivateBucket", "OPTIONS": options}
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
