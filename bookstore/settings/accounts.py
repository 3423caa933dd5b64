"""Sign-up, sign-in and the mail that they send."""

from urllib.parse import urlsplit

from bookstore.settings.environment import PUBLIC_URL, env

AUTHENTICATION_BACKENDS = ["bookstore.readers.signing_in.EarliestAccountBackend"]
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
ACCOUNT_FORMS = {"reset_password": "bookstore.storefront.account_forms.ResetForm"}
# Accounts may share an address: see bookstore.readers.signing_in.
ACCOUNT_PREVENT_ENUMERATION = "strict"
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_EMAIL_NOTIFICATIONS = True
ACCOUNT_RATE_LIMITS = {
    "reset_password": "20/m/ip,5/h/key",
    "library_upload": "10/h/user",
}

EMAIL_URL = env.str("EMAIL_URL", "")
globals().update(env.email_url_config(EMAIL_URL or "dummymail://"))
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = (
    env.str("GRUNDY_MAIL_FROM", "") or f"no-reply@{urlsplit(PUBLIC_URL).hostname or 'localhost'}"
)
