"""Ids for customers whom the shop knows only by an e-mail address, which is never stored."""

import hmac
import re
import secrets
import unicodedata
from collections.abc import Iterable
from functools import cached_property

from bookstore.core.bulk import rows_among
from bookstore.readers.history import opted_out_among
from bookstore.readers.models import EmailKey, Reader

ADDRESS = re.compile(r"[^\s@<>()\[\],;:“”\"]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+")
EMAIL_ID = re.compile(r"e-[0-9a-f]{24}")


def shop_key() -> bytes:
    key, _ = EmailKey.objects.get_or_create(defaults={"secret": secrets.token_hex(32)})
    return key.secret.encode()


def email_id(address: str, key: bytes) -> str:
    return f"e-{hmac.digest(key, _plain(address).encode(), 'sha256').hex()[:24]}"


def known_by_address(names: Iterable[str]) -> dict[str, str]:
    """The ids of the customers whom these names mean, for those that are addresses from orders.

    Taking such a name for a new id would split a customer in two, and pass by their opt-out.
    """
    addresses = {name for name in names if "@" in name and ADDRESS.fullmatch(name)}
    if not (addresses := addresses - _readers_among(addresses)):
        return {}
    key = shop_key()
    ids = {address: email_id(address, key) for address in addresses}
    known = _readers_among(set(ids.values())) | opted_out_among(ids.values())
    return {address: name for address, name in ids.items() if name in known}


def id_meant(name: str) -> str:
    return known_by_address([name]).get(name, name)


def _readers_among(names: set[str]) -> set[str]:
    return {name for (name,) in rows_among(Reader, ["external_id"], "external_id", names)}


def _plain(address: str) -> str:
    return unicodedata.normalize("NFC", address).lower()


class EmailIds:
    def id_for(self, address: str) -> str:
        return self._own_ids.get(_plain(address)) or email_id(address, self._key)

    def hide(self, text: str) -> str:
        """The text, with each address replaced by its id."""
        return ADDRESS.sub(lambda found: self.id_for(found[0]), text) if "@" in text else text

    @cached_property
    def _key(self) -> bytes:
        return shop_key()

    @cached_property
    def _own_ids(self) -> dict[str, str]:
        """A shop may use addresses as its own ids. Those readers stay who they are."""
        ids = Reader.objects.filter(external_id__contains="@").values_list("external_id", flat=True)
        return {name.lower(): name for name in ids}
