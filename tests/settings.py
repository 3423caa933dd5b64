"""The product's settings, in a scratch folder and away from any real shop's servers."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("GRUNDY_")]:
    if not name.startswith("GRUNDY_TEST_"):
        del os.environ[name]
os.environ["GRUNDY_DATA_DIR"] = tempfile.mkdtemp(prefix="grundy-tests-")
os.environ["DATABASE_URL"] = os.environ.get("GRUNDY_TEST_DATABASE_URL", "")
os.environ["REDIS_URL"] = ""
os.environ["GRUNDY_TEXT_MODEL"] = "none"
atexit.register(shutil.rmtree, os.environ["GRUNDY_DATA_DIR"], ignore_errors=True)

from bookstore.settings import *  # noqa: E402, F403
from bookstore.settings import DATA_DIR, DATABASES  # noqa: E402

if not os.environ["DATABASE_URL"]:
    # A file, so that threads lock it as they do in a real shop.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
# The threads of a live server would otherwise leave their connections open.
DATABASES["default"]["CONN_MAX_AGE"] = 0

EMBEDDED_BROKER = None
CELERY_BROKER_URL = "memory://"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
NEW_MODEL_WAIT_SECONDS = None
ENGAGEMENT_FLUSH_SECONDS = None
