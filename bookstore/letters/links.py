"""The links in a letter. Each is signed for its one purpose, and none signs anybody in."""

from typing import NamedTuple

from django.conf import settings
from django.core import signing
from django.urls import reverse

from bookstore.readers.models import Reader

_BOOK, _STOP = "letters.book", "letters.stop"


class BookLink(NamedTuple):
    reader_id: int
    shelf: str
    book_id: int


def book_link(link: BookLink) -> str:
    return settings.PUBLIC_URL + reverse("storefront:letter_book", args=[_sign(link, _BOOK)])


def read_book_link(token: str) -> BookLink | None:
    try:
        return BookLink(*signing.Signer(salt=_BOOK).unsign_object(token))
    except signing.BadSignature:
        return None


def stop_link(reader: Reader) -> str:
    return settings.PUBLIC_URL + reverse("storefront:letter_stop", args=[_sign(reader.pk, _STOP)])


def read_stop_link(token: str) -> int | None:
    """The reader's primary key."""
    try:
        return signing.Signer(salt=_STOP).unsign_object(token)
    except signing.BadSignature:
        return None


def _sign(value: object, purpose: str) -> str:
    return signing.Signer(salt=purpose).sign_object(value)
