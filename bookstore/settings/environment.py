"""The environment, and the few values that the other settings depend on."""

from pathlib import Path

import environ

env = environ.Env()

DATA_DIR = Path(env.str("GRUNDY_DATA_DIR", "") or "~/.grundy").expanduser().resolve()
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)

REDIS_URL = env.str("REDIS_URL", "")
# A frozen Redis must not hold up a request.
REDIS_TIMEOUTS = {"socket_timeout": 0.25, "socket_connect_timeout": 0.25}
PUBLIC_URL = env.str("GRUNDY_PUBLIC_URL", "").rstrip("/")
