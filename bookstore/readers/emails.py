"""Ids for customers whom the shop knows only by an e-mail address, which is never stored."""

import hmac
import re
import secrets
import unicodedata
from functools import cached_property

from bookstore.readers.models import EmailKey, Reader

ADDRESS = re.compile(r"[^\s@<>()\[\],;:“”\"]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+")
EMAIL_ID = re.compile(r"e-[0-9a-f]{24}")


def shop_key() -> bytes:
    key, _ = EmailKey.objects.get_or_create(defaults={"secret": secrets.token_hex(32)})
    return key.secret.encode()


def email_id(address: str, key: bytes) -> str:
    return f"e-{hmac.digest(key, _plain(address).encode(), 'sha256').hex()[:24]}"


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
