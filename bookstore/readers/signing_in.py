"""Signing in by username or e-mail address, without showing which addresses are known."""

from collections.abc import Iterable
from typing import Any

from allauth.account.utils import filter_users_by_username
from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.http import HttpRequest

from bookstore.readers.addresses import accounts_at
from bookstore.readers.plain_rows import active_user

# The latest, so that what a stranger's own accounts can do never depends on an earlier one.
ACCOUNTS_TRIED_AT_AN_ADDRESS = 3


class AccountBackend(ModelBackend):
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
        email = credentials.get("email")
        is_confirming = request is not None and request.user.is_authenticated
        user = _by_address(email, password) if email and not is_confirming else None
        # Sign-up shows which usernames are taken, so there is nothing for this part to hide.
        return user or _first_that_fits(filter_users_by_username(username), password)

    def get_user(self, user_id: int) -> User | None:
        """With their reader, which nearly every page needs next."""
        return active_user(user_id)


def _by_address(email: str, password: str) -> User | None:
    """A wrong password costs the same hashes for no account, one or many."""
    accounts = list(accounts_at(email)[:ACCOUNTS_TRIED_AT_AN_ADDRESS])
    if user := _first_that_fits(accounts, password):
        return user
    for _ in range(ACCOUNTS_TRIED_AT_AN_ADDRESS - len(accounts)):
        make_password(password)
    return None


def _first_that_fits(accounts: Iterable[User], password: str) -> User | None:
    return next((user for user in accounts if user.check_password(password)), None)
