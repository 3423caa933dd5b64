"""Finds the caller, who becomes `request.auth`."""

import ipaddress
from functools import lru_cache
from typing import cast
from urllib.parse import urlsplit

from django.contrib.auth.models import User
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from rest_framework.authentication import SessionAuthentication
from rest_framework.exceptions import AuthenticationFailed, PermissionDenied
from rest_framework.request import Request

from bookstore.api.access.callers import Caller, CallerKind, Scope
from bookstore.api.access.signatures import signed_id
from bookstore.api.credentials import digest_of
from bookstore.api.models import Credential
from bookstore.core.prepared import prepared_lookup
from bookstore.readers.accounts import reader_of
from bookstore.readers.bulk.participants import id_problem
from bookstore.readers.emails import ADDRESS, EmailIds, known_by_address
from bookstore.readers.models import Reader

reader_called = prepared_lookup(Reader.objects.all(), "external_id")
_live_credential = prepared_lookup(
    Credential.objects.filter(Q(reader=None) | Q(reader__user__is_active=True), revoked_at=None)
    .select_related("reader")
    .defer("created_at", "reader__created_at"),  # Times are slow to read.
    "digest",
)


class CallerAuthentication(SessionAuthentication):
    """By the Authorization header if there is one, else by the session, else as nobody."""

    def authenticate(self, request: Request) -> tuple[User | None, Caller]:
        if header := request.META.get("HTTP_AUTHORIZATION"):
            scheme, _, secret = header.partition(" ")
            if scheme.lower() == "signature":
                return None, _signed(secret.strip())
            if scheme.lower() != "bearer":
                raise AuthenticationFailed("Send a key or token as 'Authorization: Bearer KEY'.")
            caller = _bearer(secret)
            if caller.kind is CallerKind.KEY:
                _refuse_web_pages(request)
            return None, caller
        if signed_in := super().authenticate(request):
            user = cast(User, signed_in[0])
            return user, _as_reader(CallerKind.SESSION, reader_of(user), feedback=True)
        return None, Caller(
            CallerKind.NOBODY, f"address:{_network(request.META.get('REMOTE_ADDR'))}"
        )

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


def caller_of(request: Request) -> Caller:
    return cast(Caller, request.auth)


def _signed(credentials: str) -> Caller:
    external_id = signed_id(credentials).strip()
    if problem := id_problem(external_id, "reader's id") if external_id else "The id is blank.":
        raise AuthenticationFailed(problem)
    reader = reader_called(external_id)
    if reader is None and ADDRESS.fullmatch(external_id):
        # A new customer gets the id that an import will give their first order.
        known = known_by_address([external_id]).get(external_id)
        external_id = known or EmailIds().id_for(external_id)
        reader = reader_called(external_id)
    name = f"signed:{digest_of(external_id)}"
    return Caller(CallerKind.SIGNATURE, name, reader=reader, signed_id=external_id)


def _bearer(secret: str) -> Caller:
    if (credential := _live_credential(digest_of(secret.strip()))) is None:
        raise AuthenticationFailed("This key or token is unknown or has been revoked.")
    # Only the day is kept, so that reading does not mean writing.
    if credential.last_used_on != (today := timezone.localdate()):
        Credential.objects.filter(pk=credential.pk).update(last_used_on=today)
    if credential.reader:
        return _as_reader(CallerKind.TOKEN, credential.reader, feedback=credential.feedback)
    scopes = Scope.granted(credential.feedback, credential.catalogue)
    return Caller(CallerKind.KEY, f"key:{credential.pk}", scopes)


def _as_reader(kind: CallerKind, reader: Reader, *, feedback: bool) -> Caller:
    # Counted by reader, so that making more tokens buys no more calls.
    return Caller(kind, f"reader:{reader.pk}", Scope.granted(feedback), reader)


def _refuse_web_pages(request: Request) -> None:
    """Front-end code with a key in it fails on its first call, before it can be published."""
    headers = request.META
    if "HTTP_ORIGIN" not in headers and "HTTP_SEC_FETCH_SITE" not in headers:
        return
    reference_page = (request.get_host(), reverse("api:docs"))
    try:
        if urlsplit(headers.get("HTTP_REFERER", ""))[1:3] == reference_page:
            return
    except ValueError:
        pass
    raise PermissionDenied(
        "An API key cannot be used from a web page, where every visitor could copy it and see "
        "your readers' shelves. The catalogue and the shop's shelves need no key; make other "
        "calls from your server. If this key has been published, revoke it.",
        code="key_in_browser",
    )


@lru_cache(maxsize=1024)
def _network(address: str | None) -> str:
    """One household has a single IPv4 address, or a whole /64 of IPv6."""
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return str(address)
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))
