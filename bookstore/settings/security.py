"""The secret key, the content policy, and what changes once the shop has a public address."""

from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from bookstore.core.secret_files import read_or_create_secret
from bookstore.settings.environment import DATA_DIR, PUBLIC_URL, env

DEBUG = env.bool("GRUNDY_DEBUG", False)
SECRET_KEY = env.str("GRUNDY_SECRET_KEY", "") or read_or_create_secret(DATA_DIR / "secret-key")

CONTENT_POLICY = {
    "default-src": "'self'",
    "img-src": "'self' data: https:",  # A catalogue may link to covers anywhere.
    "object-src": "'none'",
    "base-uri": "'none'",
    "form-action": "'self'",
    "frame-ancestors": "'none'",
}

_public = urlsplit(PUBLIC_URL)
if PUBLIC_URL and (_public.scheme not in ("http", "https") or not _public.hostname or _public.path):
    raise ImproperlyConfigured(
        "GRUNDY_PUBLIC_URL must be like https://books.example, with no path."
    )

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *filter(None, [_public.hostname])]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
TRUSTED_PROXIES = env.list(
    "GRUNDY_TRUSTED_PROXIES", default=["127.0.0.1", "::1"] if PUBLIC_URL else []
)

if _public.scheme == "https":
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_REDIRECT_EXEMPT = [r"^health/"]
    SECURE_HSTS_SECONDS = 180 * 24 * 60 * 60
    # These two ask for HSTS on every subdomain. Those are not Grundy's to decide about.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
