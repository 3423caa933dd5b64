"""The ids by which a click or a sale names a shelf. They are signed, so none is stored.

An id holds the shelf's key, as in an address ("because-42"), and never a reader.
"""

from datetime import timedelta
from secrets import token_urlsafe
from typing import NamedTuple

from django.core.signing import BadSignature, Signer, TimestampSigner

_SALT = "api.recommendation"


class Showing(NamedTuple):
    shelf: str
    serial: str = ""  # Tells it from other showings of that shelf. Blank for a lasting id.


def new_id(shelf: str) -> str:
    return TimestampSigner(salt=_SALT).sign(f"{shelf}:{token_urlsafe(9)}")


def lasting_id(shelf: str) -> str:
    """The same every time, for an answer that is cached and shown to many."""
    return Signer(salt=_SALT).sign(shelf)


def read_id(signed: str, *, max_age: timedelta | None = None) -> Showing | None:
    """None if this shop never gave it out. A lasting id has no age."""
    try:
        if signed.count(":") == 1:
            return Showing(Signer(salt=_SALT).unsign(signed))
        return Showing(*TimestampSigner(salt=_SALT).unsign(signed, max_age=max_age).split(":"))
    except BadSignature:
        return None
