"""Storing a password, and the link that resets one.

A password's salt comes from the secret key and the account's address. One hash then tries a
password against all the accounts at an address, however many there are.
"""

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac


def set_password(*, user: User, password: str) -> None:
    """Saves a new account whole. Of another, it saves the password and its address."""
    user.password = hash_at(user.email, password) if user.email else make_password(password)
    user.last_login = timezone.now()  # It ends earlier reset links, even if the hash is the same.
    user.save(update_fields=["email", "password", "last_login"] if user.pk else None)


def hash_at(email: str, password: str) -> str:
    return make_password(password, _salt_for(email))


def has_address_salt(user: User) -> bool:
    return f"${_salt_for(user.email)}$" in user.password


def _salt_for(email: str) -> str:
    return salted_hmac("grundy.password-salt", email.lower(), algorithm="sha256").hexdigest()[:32]


def reset_link(user: User, request: HttpRequest | None = None) -> str:
    """Lets its holder set the password, once, within PASSWORD_RESET_TIMEOUT."""
    path = reverse(
        "account_reset_password_from_key",
        kwargs={
            "uidb36": user_pk_to_url_str(user),
            "key": default_token_generator.make_token(user),
        },
    )
    if request and not settings.PUBLIC_URL:
        return request.build_absolute_uri(path)
    return f"{settings.PUBLIC_URL}{path}"
