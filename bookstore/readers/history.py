"""Whose sales, loans and clicks may be kept under their name, and for how long."""

import hashlib
from collections.abc import Iterable
from datetime import UTC, datetime, time, timedelta

from django.utils import timezone

from bookstore.core.bulk import rows_among
from bookstore.core.context import current_shop
from bookstore.readers.models import OptOut, Reader


def kept_since() -> datetime | None:
    """The start of the shop's history, if it has a limit. Days go whole, so no visit is split."""
    if not (days := current_shop().history_days):
        return None
    return datetime.combine(timezone.now().date() - timedelta(days=days - 1), time.min, UTC)


def is_limited() -> bool:
    return bool(kept_since()) or OptOut.objects.exists()


def id_digest(external_id: str) -> str:
    return hashlib.sha256(external_id.encode(errors="replace")).hexdigest()


def has_opted_out(reader: Reader) -> bool:
    return OptOut.objects.filter(pk=id_digest(reader.external_id)).exists()


def opted_out_among(external_ids: Iterable[str]) -> set[str]:
    if not OptOut.objects.exists():
        return set()
    ids = {id_digest(name): name for name in set(external_ids)}
    return {ids[digest] for (digest,) in rows_among(OptOut, ["pk"], "pk", ids)}
