"""The secret key, the content policy, and what changes once the shop has a public address."""

from ipaddress import ip_network
from urllib.parse import urlsplit

from bookstore.core.secret_files import read_or_create_secret
from bookstore.settings import variables
from bookstore.settings.environment import DATA_DIR, PUBLIC_URL

DEBUG = variables.choice("GRUNDY_DEBUG", "0", "1", "false", "true") in ("1", "true")
SECRET_KEY = variables.text("GRUNDY_SECRET_KEY") or read_or_create_secret(DATA_DIR / "secret-key")

CONTENT_POLICY = {
    "default-src": "'self'",
    "img-src": "'self' data: https: http:",  # A catalogue may link to covers anywhere.
    "object-src": "'none'",
    "base-uri": "'none'",
    "form-action": "'self'",
    "frame-ancestors": "'none'",
}

_public = urlsplit(PUBLIC_URL)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *filter(None, [_public.hostname])]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
TRUSTED_PROXIES = variables.parsed(
    "GRUNDY_TRUSTED_PROXIES",
    variables.each(lambda proxy: str(ip_network(proxy, strict=False))),
    default=["127.0.0.1", "::1"] if PUBLIC_URL else [],
    must_be="addresses or networks like 192.0.2.0/24, separated by commas",
)

if _public.scheme == "https":
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    # A cover with an http:// address is fetched over HTTPS, so nobody sees what a reader looks at.
    CONTENT_POLICY["upgrade-insecure-requests"] = ""
    SECURE_HSTS_SECONDS = 180 * 24 * 60 * 60
    # These two ask for HSTS on every subdomain. Those are not Grundy's to decide about.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
