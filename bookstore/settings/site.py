"""Apps, middleware, templates and logging."""

from importlib.resources import files
from pathlib import Path

from bookstore.settings.environment import env

INSTALLED_APPS = [
    "bookstore.storefront",
    "bookstore.staff",
    "bookstore.api",
    "bookstore.operations",
    "bookstore.demo",
    "recommendations",
    "bookstore.readers",
    "bookstore.catalog",
    "bookstore.core",
    "bookstore.staff.apps.StaffAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.sitemaps",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "django_htmx",
    "corsheaders",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]

MIDDLEWARE = [
    "bookstore.api.protocol.middleware.problem_middleware",
    "bookstore.operations.proxies.trusted_proxy_middleware",
    "django.middleware.security.SecurityMiddleware",
    "bookstore.operations.content_policy.content_policy_middleware",
    "bookstore.operations.outages.database_outage_middleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "corsheaders.middleware.CorsMiddleware",
    "bookstore.core.revisions.read_once_middleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "bookstore.operations.body_limit.body_limit_middleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "bookstore.storefront.caching.private_pages_middleware",
    "bookstore.storefront.pending.save_pending_middleware",
]

# The admin's form for a classic sends about 15 fields for each of its editions.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 15_000

ROOT_URLCONF = "bookstore.urls"
WSGI_APPLICATION = "bookstore.wsgi.application"
WEB_PROCESSES = env.int("GRUNDY_WEB_PROCESSES", 0)  # 0 is one for each core, four at most.
WEB_THREADS = env.int("GRUNDY_WEB_THREADS", 4)

_package = Path(__file__).resolve().parent.parent
# A wheel carries the templates inside the package; a checkout has them beside it.
_templates = _package / "templates"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_templates if _templates.is_dir() else _package.parent / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "bookstore.core.context.shop",
            ],
        },
    }
]

# Static files are served from the apps that hold them, so nothing has to be collected.
STATIC_URL = "/static/"
STATICFILES_DIRS = [("fonts", str(files("font_source_serif_pro") / "files"))]
WHITENOISE_USE_FINDERS = True

LANGUAGE_CODE = "en-gb"
USE_I18N = False
TIME_ZONE = env.str("GRUNDY_TIME_ZONE", "UTC")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": env.str("GRUNDY_LOG_LEVEL", "WARNING")},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
    },
}
