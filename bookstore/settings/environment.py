"""The few values that the other settings depend on."""

import os
import re
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

from django.core.exceptions import ImproperlyConfigured

from bookstore.settings import variables

DATA_DIR = Path(variables.text("GRUNDY_DATA_DIR") or "~/.grundy").expanduser().resolve()
try:
    DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
    _usable = os.access(DATA_DIR, os.R_OK | os.W_OK | os.X_OK)
except OSError:
    _usable = False
if not _usable:
    raise ImproperlyConfigured(
        f"GRUNDY_DATA_DIR must be a folder that this user can write in, and {DATA_DIR} is not."
    )
# numba keeps compiled code beside the source, or else in the home folder, or else fails.
if not os.access(os.path.expanduser("~"), os.W_OK | os.X_OK):  # noqa: PTH111 (Path would raise.)
    os.environ.setdefault("NUMBA_CACHE_DIR", str(DATA_DIR / "compiled"))


def _redis_url(url: str) -> str:
    parts = variables.split_url(url, "redis", "rediss")
    if not parts.hostname or parts.port == 0 or not re.fullmatch(r"(/\d*)?", parts.path):
        raise ValueError
    if parts.scheme == "redis":
        return url
    # Celery checks no certificate unless the address tells it to, in a word that it knows.
    options = dict(parse_qsl(parts.query))
    check = options.get("ssl_cert_reqs", "required").lower().removeprefix("cert_")
    if check not in ("required", "optional", "none"):
        raise ValueError
    return parts._replace(query=urlencode(options | {"ssl_cert_reqs": check})).geturl()


REDIS_URL = variables.parsed(
    "REDIS_URL",
    _redis_url,
    default="",
    must_be=f"like redis://:password@host:6379/0. {variables.ESCAPING}",
)
# A frozen Redis must not hold up a request.
REDIS_TIMEOUTS = {"socket_timeout": 0.25, "socket_connect_timeout": 0.25}
PUBLIC_URL = variables.parsed(
    "GRUNDY_PUBLIC_URL",
    variables.origin,
    default="",
    must_be="like https://books.example, with no path",
)
