"""Signing in by username or e-mail address, without showing which addresses are known.

Addresses are not verified, and refusing one that is in use would tell a stranger who reads here.
So accounts may share one, and neither the outcome nor the work may depend on how many do.
"""

from typing import Any

from allauth.account.utils import filter_users_by_username
from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.db.models import F, Min
from django.http import HttpRequest
from django.utils.crypto import constant_time_compare

from bookstore.readers.passwords import has_address_salt, hash_at, set_password
from bookstore.readers.plain_rows import active_user

# Each costs a message at reset, and a hash at sign-in if it lacks its address's salt.
MOST_ACCOUNTS_TO_SERVE = 5


def accounts_at(email: str) -> list[User]:
    """Open ones first, as they took the address. allauth has no row for `createsuperuser`'s."""
    accounts = User.objects.filter(email__iexact=email).alias(taken=Min("emailaddress"))
    return list(accounts.order_by("-is_active", F("taken").asc(nulls_first=True), "pk"))


class EarliestAccountBackend(ModelBackend):
    def authenticate(
        self,
        request: HttpRequest | None,
        username: str | None = None,
        password: str | None = None,
        **credentials: Any,
    ) -> User | None:
        """A closed account is returned too: allauth tells its owner so, and lets nobody in."""
        if not username or not password:
            return None
        if request and request.user.is_authenticated:  # They are confirming their password.
            return _by_username(username, password)
        email = credentials.get("email")
        user = (email and _by_address(email, password)) or _by_username(username, password)
        if user and user.email and not has_address_salt(user):
            set_password(user=user, password=password)
        return user

    def get_user(self, user_id: int) -> User | None:
        """With their reader, which nearly every page needs next."""
        return active_user(user_id)


def _by_address(email: str, password: str) -> User | None:
    accounts, hashed = accounts_at(email), hash_at(email, password)
    for user in accounts:
        if constant_time_compare(user.password, hashed):
            return user
    # As after `createsuperuser`, or a change of the secret key, until they next sign in.
    others = [user for user in accounts if not has_address_salt(user)]
    return _first_that_fits(others[:MOST_ACCOUNTS_TO_SERVE], password)


def _by_username(username: str, password: str) -> User | None:
    return _first_that_fits(list(filter_users_by_username(username)), password)


def _first_that_fits(accounts: list[User], password: str) -> User | None:
    if not accounts:
        make_password(password)  # No account takes as long as one.
    return next((user for user in accounts if user.check_password(password)), None)
