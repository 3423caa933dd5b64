"""Where the shop keeps things: database, cache, models and uploads."""

from importlib.util import find_spec
from typing import Any

from django.core.exceptions import ImproperlyConfigured
from environ import Env

from bookstore.settings import variables
from bookstore.settings.environment import DATA_DIR, REDIS_TIMEOUTS, REDIS_URL


def _database_at(url: str) -> dict[str, Any]:
    parts = variables.split_url(url, "postgres", "postgresql", "sqlite")
    # A relative file would be another one for each folder that a process starts in.
    if not parts.path.strip("/") or (
        parts.scheme == "sqlite" and not url.startswith("sqlite:////")
    ):
        raise ValueError
    return Env.db_url_config(url)


_sqlite_file = DATA_DIR / "shop.sqlite3"
_sqlite: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": _sqlite_file}
_database = variables.parsed(
    "DATABASE_URL",
    _database_at,
    default=_sqlite,
    must_be=f"like postgres://user:password@host/name, or unset for SQLite. {variables.ESCAPING}",
)
_database["CONN_MAX_AGE"] = None
if _database is _sqlite and not _sqlite_file.exists():
    _sqlite_file.touch(mode=0o600)  # A data folder that someone else made may be open to all.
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
    _database["OPTIONS"] = {
        "connect_timeout": 5,
        "application_name": "grundy",  # By which `restore` notices a running site.
        **_database.get("OPTIONS", {}),
    }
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

_bucket = variables.text("GRUNDY_S3_BUCKET")
_endpoint = variables.parsed(
    "GRUNDY_S3_ENDPOINT",
    lambda url: variables.split_url(url, "http", "https").geturl(),
    default=None,
    must_be="like https://s3.example",
)
if _bucket and not find_spec("storages"):
    raise ImproperlyConfigured("GRUNDY_S3_BUCKET needs the s3 extra: pip install '.[s3]'")


def _storage(folder: str) -> dict[str, Any]:
    if _bucket:
        options = {
            "bucket_name": _bucket,
            "endpoint_url": _endpoint,
            "location": folder,
            "file_overwrite": False,
        }
        return {"BACKEND": "bookstore.core.s3.PrivateBucket", "OPTIONS": options}
    return {
        "BACKEND": "django.core.files.storage.FileSystemStorage",
        "OPTIONS": {"location": DATA_DIR / folder, "directory_permissions_mode": 0o700},
    }


MEDIA_URL = "/media/"
STORAGES = {
    "default": _storage("media"),  # Covers, which anyone may see.
    "uploads": _storage("uploads"),  # Files being imported and their reports, which are private.
    "models": _storage("models"),
    "staticfiles": {"BACKEND": "bookstore.operations.static_files.VersionedStorage"},
}
