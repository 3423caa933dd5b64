"""Making and revoking keys and tokens. A secret is never stored.

A page passes its form's CSRF token as `form_id`, since that is masked anew each time that a form is
shown. The secret is derived from it, so a reload or a double click finds the one already made.
"""

import hashlib
from typing import TypeVar

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import get_random_string, salted_hmac

from bookstore.api.models import ApiKey, Credential, ReaderToken
from bookstore.core.errors import Refusal
from bookstore.readers.models import Reader

MOST_TOKENS = 20
NAME_LENGTH = 100

Issued = TypeVar("Issued", bound=Credential)


def digest_of(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def create_key(
    *, name: str, feedback: bool = False, catalogue: bool = False, form_id: str = ""
) -> tuple[ApiKey, str]:
    return _issue(ApiKey(name=name, feedback=feedback, catalogue=catalogue), "grundy_key_", form_id)


def create_token(
    *, reader: Reader, name: str, feedback: bool = False, form_id: str = ""
) -> tuple[ReaderToken, str]:
    return _issue(
        ReaderToken(reader=reader, name=name, feedback=feedback), "grundy_token_", form_id
    )


def live_tokens(reader: Reader) -> QuerySet[Credential]:
    return Credential.objects.filter(reader=reader, revoked_at=None).order_by("-pk")


def revoke(*, credentials: QuerySet[Credential]) -> int:
    """How many were still live. Nothing caches a credential, so the next call is refused."""
    return credentials.filter(revoked_at=None).update(revoked_at=timezone.now())


def revoke_tokens_of(*, user: User, **_: object) -> None:
    """A new password must also shut out whoever made a token with the old one."""
    revoke(credentials=Credential.objects.filter(reader__user=user))


def _issue(new: Issued, prefix: str, form_id: str) -> tuple[Issued, str]:
    new.name = new.name.strip()
    if not 0 < len(new.name) <= NAME_LENGTH:
        raise Refusal(f"A name has from 1 to {NAME_LENGTH} characters.")
    fields = {name: getattr(new, name) for name in ("reader_id", "name", "feedback", "catalogue")}
    request = repr([form_id or get_random_string(43), fields])
    secret = prefix + salted_hmac(prefix, request, algorithm="sha256").hexdigest()[:43]
    digest, hint = digest_of(secret), secret[: len(prefix) + 4]
    if new.reader and live_tokens(new.reader).exclude(digest=digest).count() >= MOST_TOKENS:
        raise Refusal(f"You already have {MOST_TOKENS} tokens. Revoke one first.")
    issued, _ = type(new).objects.get_or_create(digest=digest, defaults=fields | {"hint": hint})
    return issued, secret
