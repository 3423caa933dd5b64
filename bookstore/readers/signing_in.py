"""Which accounts an e-mail address leads to.

Addresses are not verified, and refusing one that is in use would tell a stranger who reads here.
So accounts may share one, and a later account must never get in the way of an earlier.
"""

from allauth.account.auth_backends import AuthenticationBackend
from django.contrib.auth.models import User
from django.db.models import F, Min

# Each costs a password hash at sign-in and a message at reset. The rest have their usernames.
MOST_ACCOUNTS_AT_AN_ADDRESS = 5


def accounts_at(email: str) -> list[User]:
    """In the order in which they took the address. allauth has no row for `createsuperuser`'s."""
    accounts = User.objects.filter(email__iexact=email).alias(taken=Min("emailaddress"))
    earliest_first = accounts.order_by(F("taken").asc(nulls_first=True), "pk")
    return list(earliest_first[:MOST_ACCOUNTS_AT_AN_ADDRESS])


class EarliestAccountBackend(AuthenticationBackend):
    def _authenticate(self, request: object, **credentials: str) -> User | None:
        """allauth's own tries every account at an address, in no order, and tries them twice."""
        password, email = credentials["password"], credentials.get("email")
        username = credentials.get("username")
        # They differ when a signed-in reader confirms their password.
        if email and username in (None, email):
            for user in accounts_at(email):
                if self._check_password(user, password):
                    return user
        return self._authenticate_by_username(username, password)

    def get_user(self, user_id: int) -> User | None:
        """With their reader, which nearly every page needs next."""
        found = User.objects.select_related("reader").filter(pk=user_id, is_active=True)
        return next(iter(found), None)
