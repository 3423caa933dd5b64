"""The secret key, and what changes once the shop has a public address."""

from urllib.parse import urlsplit

from bookstore.core.secret_files import read_or_create_secret
from bookstore.settings.environment import DATA_DIR, PUBLIC_URL, env

DEBUG = env.bool("GRUNDY_DEBUG", False)
SECRET_KEY = env.str("GRUNDY_SECRET_KEY", "") or read_or_create_secret(DATA_DIR / "secret-key")

_public = urlsplit(PUBLIC_URL)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *filter(None, [_public.hostname])]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _public.scheme == "https"
