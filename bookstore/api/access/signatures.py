"""How the shop's own site vouches for a signed-in customer. docs/widget.md gives the format."""

import hmac
import re
from time import time
from urllib.parse import unquote

from django.utils.crypto import constant_time_compare, salted_hmac
from rest_framework.exceptions import AuthenticationFailed

from bookstore.api.models import widget_settings

# An expiry in milliseconds would otherwise never come.
MOST_DAYS = 31

_CREDENTIALS = re.compile(r"([0-9]{1,20}):([0-9A-Fa-f]{64}):(.+)")


def signing_secret() -> str:
    """Derived from the secret key, so that neither the database nor a backup gives it away."""
    salt = widget_settings().secret_salt
    return salted_hmac("api.widget", salt, algorithm="sha256").hexdigest()


def signed_id(credentials: str) -> str:
    """The reader's id in `EXPIRY:HMAC:ID`, in which it is percent-encoded."""
    if not (found := _CREDENTIALS.fullmatch(credentials)):
        raise AuthenticationFailed("Send 'Authorization: Signature EXPIRY:HMAC:READER'.")
    expiry, given, external_id = found[1], found[2].lower(), unquote(found[3])
    message = f"{expiry}:{external_id}".encode()
    expected = hmac.new(signing_secret().encode(), message, "sha256").hexdigest()
    if not constant_time_compare(given, expected):
        raise AuthenticationFailed("This signature is not the shop's for this reader and expiry.")
    if int(expiry) <= time():
        raise AuthenticationFailed("This signature has expired.")
    if int(expiry) > time() + MOST_DAYS * 24 * 60 * 60:
        raise AuthenticationFailed(f"The expiry is in seconds, and within {MOST_DAYS} days.")
    return external_id
