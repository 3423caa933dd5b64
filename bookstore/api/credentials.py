"""Making and revoking keys and tokens. A secret is returned once and never stored."""

import hashlib
from typing import TypeVar

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import get_random_string

from bookstore.api.models import ApiKey, Credential, ReaderToken
from bookstore.core.errors import Refusal
from bookstore.readers.models import Reader

MOST_TOKENS = 20
NAME_LENGTH = 100

Issued = TypeVar("Issued", bound=Credential)


def digest_of(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def create_key(*, name: str, feedback: bool = False, catalogue: bool = False) -> tuple[ApiKey, str]:
    return _issue(ApiKey(name=name, feedback=feedback, catalogue=catalogue), "grundy_key_")


def create_token(*, reader: Reader, name: str, feedback: bool = False) -> tuple[ReaderToken, str]:
    if live_tokens(reader).count() >= MOST_TOKENS:
        raise Refusal(f"You already have {MOST_TOKENS} tokens. Revoke one first.")
    return _issue(ReaderToken(reader=reader, name=name, feedback=feedback), "grundy_token_")


def live_tokens(reader: Reader) -> QuerySet[Credential]:
    return Credential.objects.filter(reader=reader, revoked_at=None).order_by("-pk")


def revoke(*, credentials: QuerySet[Credential]) -> int:
    """How many were still live. Nothing caches a credential, so the next call is refused."""
    return credentials.filter(revoked_at=None).update(revoked_at=timezone.now())


def revoke_tokens_of(*, user: User, **_: object) -> None:
    """A new password must also shut out whoever made a token with the old one."""
    revoke(credentials=Credential.objects.filter(reader__user=user))


def _issue(credential: Issued, prefix: str) -> tuple[Issued, str]:
    credential.name = credential.name.strip()
    if not 0 < len(credential.name) <= NAME_LENGTH:
        raise Refusal(f"A name has from 1 to {NAME_LENGTH} characters.")
    secret = prefix + get_random_string(43)
    credential.digest, credential.hint = digest_of(secret), secret[: len(prefix) + 4]
    credential.save()
    return credential, secret
