"""Sign-up, sign-in and the mail that they send."""

from typing import Any
from urllib.parse import urlsplit

from environ import Env

from bookstore.settings import variables
from bookstore.settings.environment import PUBLIC_URL

EMAIL_URL = variables.text("EMAIL_URL")

AUTHENTICATION_BACKENDS = ["bookstore.readers.signing_in.AccountBackend"]
SESSION_ENGINE = "bookstore.readers.signing_in"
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
ACCOUNT_EMAIL_VERIFICATION = "mandatory" if EMAIL_URL else "none"
ACCOUNT_LOGIN_ON_EMAIL_CONFIRMATION = True  # Only in the browser that signed up.
ACCOUNT_EMAIL_CONFIRMATION_AUTHENTICATED_REDIRECT_URL = "storefront:account"
ACCOUNT_CHANGE_EMAIL = True  # A confirmed address replaces the one before.
ACCOUNT_FORMS = {
    "signup": "bookstore.storefront.account_forms.JoinForm",
    "reset_password": "bookstore.storefront.account_forms.ResetForm",
}
# Even without mail, sign-up does not say that an address is taken.
ACCOUNT_PREVENT_ENUMERATION = "strict"
# allauth's own writes to the database, so a known address would take longer to answer.
ACCOUNT_PASSWORD_RESET_TOKEN_GENERATOR = "django.contrib.auth.tokens.PasswordResetTokenGenerator"
ACCOUNT_EMAIL_NOTIFICATIONS = True
ACCOUNT_RATE_LIMITS = {
    "signup": "20/m/ip,300/d/ip",  # Refused tries count: each says whether a username is taken.
    "reset_password": "20/m/ip,5/h/key",
    "join_again": "10/m/ip,5/5m/key",  # Each is a guess at a password.
    "send_link": "5/h/user",
    "library_upload": "10/h/user",
    "staff_upload": "60/10m/user",
}


def _mail_settings(url: str) -> dict[str, Any]:
    variables.split_url(url, *Env.EMAIL_SCHEMES)
    return Env.email_url_config(url)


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
