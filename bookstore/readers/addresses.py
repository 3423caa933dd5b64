"""An account's e-mail address is `User.email`. allauth's rows say whether it is confirmed."""

from allauth.account.models import EmailAddress
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, FilteredRelation, Q, QuerySet
from django.db.models.functions import Coalesce, Lower

# Without mail anyone can give any address, and each account that is tried costs a hash.
MOST_ACCOUNTS_TRIED = 5


def verified_addresses() -> QuerySet[EmailAddress]:
    """The only ones to write to unasked. An open account has one at most, which no other has."""
    return EmailAddress.objects.filter(verified=True, user__is_active=True)


def verified_address(user: User) -> str | None:
    return verified_addresses().filter(user=user).values_list("email", flat=True).first()


def unconfirmed_address(user: User) -> str:
    """The one that they asked to change to, or else their own. Empty if there is none."""
    own = user.email.lower()
    verified = dict(EmailAddress.objects.filter(user=user).values_list("email", "verified"))
    return next(iter(verified.keys() - {own}), "" if verified.get(own) else own)


def accounts_at(email: str) -> list[User]:
    """The one that confirmed it, then in the order that they gave it, so none hides an earlier.

    allauth's own look-up has no order, and counts an address that was only asked for.
    """
    email = email.lower()
    # Not `iexact`, which PostgreSQL compares in upper case, where a dotless ı is an i.
    accounts = User.objects.alias(
        address=Lower("email"),
        row=FilteredRelation("emailaddress", condition=Q(emailaddress__email=email)),
    ).filter(address=email)
    order = (Coalesce("row__verified", False).desc(), F("row__pk").asc(nulls_first=True), "pk")
    return list(accounts.order_by("-is_active", *order)[:MOST_ACCOUNTS_TRIED])


def must_confirm_first(user: User) -> bool:
    """Whether they signed up and have never been let in.

    Only sign-up makes an unconfirmed address primary. So accounts that staff or a command made,
    and those from before the shop had mail, are never locked out by an address that is wrong.
    """
    unconfirmed = EmailAddress.objects.filter(user=user, primary=True, verified=False)
    return user.last_login is None and unconfirmed.exists()


@transaction.atomic
def set_address(*, user: User, email: str) -> None:
    """At once and unconfirmed. The former one stops working, as do links that were sent to it."""
    user.email = email.lower()
    user.save(update_fields=["email"])
    _keep_rows(user, user.email)


@transaction.atomic
def address_to_confirm(*, user: User, email: str) -> EmailAddress:
    """The account keeps its present address until allauth's link to this one has been opened."""
    _keep_rows(user, user.email.lower(), email)
    return EmailAddress.objects.get(user=user, email=email)


def _keep_rows(user: User, *emails: str) -> None:
    EmailAddress.objects.filter(user=user).exclude(email__in=emails).delete()
    for email in filter(None, emails):
        EmailAddress.objects.get_or_create(user=user, email=email)
