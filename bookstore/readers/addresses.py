"""Which accounts have an e-mail address, and in what order they took it.

Addresses are not verified, and refusing one that is in use would tell a stranger who reads here.
So accounts may share one.
"""

from allauth.account.models import EmailAddress
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, Max, QuerySet


def accounts_at(email: str) -> QuerySet[User]:
    """Open ones first, the latest to take it first. allauth has no row for `createsuperuser`'s."""
    accounts = User.objects.filter(email__iexact=email).alias(taken=Max("emailaddress"))
    return accounts.order_by("-is_active", F("taken").desc(nulls_last=True), "-pk")


@transaction.atomic
def take_address(*, user: User, email: str) -> None:
    """Any other address stops working, for signing in and for reset links already sent."""
    user.email = email.lower()
    user.save(update_fields=["email"])
    EmailAddress.objects.filter(user=user).delete()
    if email:
        EmailAddress.objects.create(user=user, email=user.email, primary=True)
