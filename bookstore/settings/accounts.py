"""Sign-up, sign-in and the mail that they send."""

from typing import Any
from urllib.parse import urlsplit

from environ import Env

from bookstore.settings import variables
from bookstore.settings.environment import PUBLIC_URL

AUTHENTICATION_BACKENDS = ["bookstore.readers.signing_in.AccountBackend"]
SESSION_ENGINE = "bookstore.readers.sessions"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
PASSWORD_RESET_TIMEOUT = 24 * 60 * 60

LOGIN_REDIRECT_URL = "/"
ACCOUNT_SIGNUP_REDIRECT_URL = "/welcome/"
ACCOUNT_ADAPTER = "bookstore.storefront.account_adapter.ShopAccountAdapter"
ACCOUNT_LOGIN_METHODS = {"username", "email"}
ACCOUNT_SIGNUP_FIELDS = ["username*", "email*", "password1*"]
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_FORMS = {
    "signup": "bookstore.storefront.account_forms.JoinForm",
    "reset_password": "bookstore.storefront.account_forms.ResetForm",
}
# Accounts may share an address: see bookstore.readers.addresses.
ACCOUNT_PREVENT_ENUMERATION = "strict"
# allauth's own may write an address's row, and a stranger's request must change no order.
ACCOUNT_PASSWORD_RESET_TOKEN_GENERATOR = "django.contrib.auth.tokens.PasswordResetTokenGenerator"
ACCOUNT_EMAIL_NOTIFICATIONS = True
ACCOUNT_RATE_LIMITS = {
    "signup": "20/m/ip,300/d/ip",  # Refused tries count: each says whether a username is taken.
    "reset_password": "20/m/ip,5/h/key",
    "library_upload": "10/h/user",
    "staff_upload": "60/10m/user",
}


def _mail_settings(url: str) -> dict[str, Any]:
    variables.split_url(url, *Env.EMAIL_SCHEMES)
    return Env.email_url_config(url)


EMAIL_URL = variables.text("EMAIL_URL")
globals().update(
    variables.parsed(
        "EMAIL_URL",
        _mail_settings,
        default=Env.email_url_config("dummymail://"),
        must_be=f"like smtp+tls://user:password@host:587. {variables.ESCAPING}",
    )
)
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = (
    variables.text("GRUNDY_MAIL_FROM") or f"no-reply@{urlsplit(PUBLIC_URL).hostname or 'localhost'}"
)
