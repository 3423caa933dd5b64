"""Every endpoint against every kind of caller."""

import pytest
from django.apps import apps
from django.db import transaction
from django.urls import get_resolver

from bookstore.api.credentials import create_key, create_token, revoke
from bookstore.api.models import Credential
from bookstore.readers.recommendation_ids import new_id
from recommendations import engagement
from recommendations.shelves import ShelfKey, ShelfKind
from tests.api.calls import ANYONE, CALLS, KEYS, UNKNOWN, stock_shop
from tests.api.clients import Api, schema_path, signature
from tests.factories import make_reader

# Other readers are let in to these, and do not find what is Ann's.
ANNS_ALONE = {
    "get /me/ratings/{book_id}/",
    "get /me/statuses/{book_id}/",
    "delete /me/tokens/{token_id}/",
}
ANNS_SECRETS = ["customer-ann", "Ann's", "Annandale", "2001-02-03", "loved Dune"]


def test_the_table_has_every_endpoint():
    served = set()
    for pattern in get_resolver("bookstore.api.urls").url_patterns:
        if route := str(pattern.pattern):
            view = getattr(pattern.callback, "cls", None)
            methods = (
                [
                    name
                    for name in view.http_method_names
                    if hasattr(view, name) and name != "options"
                ]
                if view
                else ["get"]
            )
            served |= {f"{method} {schema_path(route)}" for method in methods}
    assert served == set(CALLS)


def make_callers(ann):
    bob, gone, staff = make_reader("bob"), make_reader("gone"), make_reader("staff")
    staff.user.is_staff = staff.user.is_superuser = True
    staff.user.save()
    callers = {
        "nobody": Api(),
        "made-up key": Api("grundy_key_" + "x" * 43),
        "revoked key": Api(create_key(name="Old", feedback=True, catalogue=True)[1]),
        "revoked token": Api(create_token(reader=ann, name="Old", feedback=True)[1]),
        "deactivated account's token": Api.with_token(gone, feedback=True),
        "Ann signed in": Api.signed_in(ann),
        "Ann's read token": Api.with_token(ann),
        "Ann's feedback token": Api.with_token(ann, feedback=True),
        "Bob signed in": Api.signed_in(bob),
        "Bob's feedback token": Api.with_token(bob, feedback=True),
        "staff signed in": Api.signed_in(staff),
        "Ann's signature": Api.with_signature("customer-ann"),
        "a new customer's signature": Api.with_signature("customer-new"),
        "forged signature": Api.with_signature("customer-ann", signature("customer-ann", 60, "x")),
        "expired signature": Api.with_signature("customer-ann", signature("customer-ann", -1)),
        "Ann's id with another's signature": Api.with_signature("customer-ann", signature("bob")),
        "read key": Api.with_key(),
        "feedback key": Api.with_key(feedback=True),
        "catalogue key": Api.with_key(catalogue=True),
    }
    for name in ("revoked key", "revoked token", "deactivated account's token"):
        callers[name].read("/genres/")  # So that a cache of credentials would be caught out.
    revoke(credentials=Credential.objects.filter(name="Old"))
    gone.user.is_active = False
    gone.user.save()
    assert set(callers) == ANYONE | UNKNOWN
    return callers


def stored(ann=None):
    """What is Ann's, or else all that the API can write but the counts of shelves shown."""
    if ann:
        tables = [
            ann.ratings,
            ann.statuses,
            ann.sales,
            ann.book_views,
            type(ann).objects.filter(pk=ann.pk),
        ]
        return [list(rows.values()) for rows in tables], list(ann.tokens.values("revoked_at"))
    engagement.flush()
    models = ["core.Revision", "readers.Reader", "readers.Rating", "readers.ReadingStatus"]
    models += ["readers.Sale", "readers.BookView", "catalog.Book"]
    clicked = apps.get_model("recommendations.ShelfDay").objects.filter(clicked__gt=0)
    return (
        [list(apps.get_model(name).objects.order_by("pk").values_list()) for name in models],
        list(Credential.objects.order_by("pk").values_list("pk", "revoked_at")),
        list(clicked.order_by("pk").values_list("shelf", "clicked")),
    )


@pytest.mark.django_db
def test_nobody_reads_or_writes_what_is_not_theirs():
    ann, _, requests = stock_shop()
    callers = make_callers(ann)
    everything, anns = stored(), stored(ann)

    for call, (allowed, _) in CALLS.items():
        method, address, body = requests[call]
        writes = method != "get" and call != "post /recommendations/"
        for name, api in callers.items():
            case = f"{name}: {call}"
            if call == "post /clicks/":  # A repeat would not be counted.
                body = {"recommendation_id": new_id(ShelfKey(ShelfKind.POPULAR))}
            with transaction.atomic():
                response = api.call(method, address, body)
                another_reader = name not in KEYS and not name.startswith("Ann")
                if name not in allowed:
                    assert response.status_code == (401 if name in UNKNOWN else 403), case
                elif another_reader and call in ANNS_ALONE:
                    assert response.status_code == 404, case
                else:
                    assert response.status_code in (200, 201, 204), case
                    if writes and another_reader:
                        assert stored(ann) == anns, case
                    elif writes:
                        assert stored() != everything, case
                if another_reader or name not in allowed:
                    assert not [word for word in ANNS_SECRETS if word in response.text], case
                if name in allowed and writes:
                    engagement.flush()
                    transaction.set_rollback(True)
        # Only the calls that were allowed to write have been undone.
        assert stored() == everything, call
