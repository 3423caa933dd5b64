"""Apps, middleware, templates and logging."""

import os
from importlib.resources import files
from pathlib import Path
from zoneinfo import ZoneInfo

from bookstore.settings import variables

INSTALLED_APPS = [
    "bookstore.storefront",
    "bookstore.staff",
    "bookstore.api",
    "bookstore.operations",
    "bookstore.demo",
    "bookstore.letters",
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
    "whitenoise.runserver_nostatic",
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
    "bookstore.operations.health.health_middleware",
    "bookstore.api.protocol.problems.problem_middleware",
    "bookstore.operations.middleware.trusted_proxy_middleware",
    "django.middleware.security.SecurityMiddleware",
    "bookstore.operations.middleware.content_policy_middleware",
    "bookstore.operations.middleware.outage_middleware",
    "bookstore.operations.static_files.static_files_middleware",
    "bookstore.operations.connections.watchdog_middleware",
    "bookstore.core.revisions.read_once_middleware",
    "corsheaders.middleware.CorsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "bookstore.operations.middleware.body_limit_middleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "bookstore.storefront.caching.private_pages_middleware",
    "bookstore.storefront.pending.save_pending_middleware",
    "recommendations.live.damaged_model_middleware",
]

# The admin's form for a classic sends about 15 fields for each of its editions.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 15_000

ROOT_URLCONF = "bookstore.urls"
WSGI_APPLICATION = "bookstore.wsgi.application"
WEB_PROCESSES = variables.whole_number("GRUNDY_WEB_PROCESSES", min(os.cpu_count() or 1, 4))
WEB_THREADS = variables.whole_number("GRUNDY_WEB_THREADS", 4)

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
WHITENOISE_MIMETYPES = {".ttf": "font/ttf"}

LANGUAGE_CODE = "en-gb"
USE_I18N = False
TIME_ZONE = variables.parsed(
    "GRUNDY_TIME_ZONE", lambda name: ZoneInfo(name).key, default="UTC", must_be="like Europe/London"
)

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "bookstore.core.logs.DiscreetFormatter",
            "format": "{asctime} {levelname} {name}: {message}",
            "style": "{",
        }
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {
        "handlers": ["console"],
        "level": variables.choice("GRUNDY_LOG_LEVEL", "WARNING", "ERROR", "INFO", "DEBUG"),
    },
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "botocore": {"level": "WARNING"},  # Below that, it logs signed requests.
    },
}
