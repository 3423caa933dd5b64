"""Takes out of a sale or loan all that could say whose it was.

It keeps its book, quantity, time, price and credit, and the company of the other books of its
visit. Its fingerprint goes, because anyone could try each reader's id against that.
"""

import hmac
import secrets
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.dispatch import Signal

from bookstore.core.bulk import lock_topic, update_rows
from bookstore.core.importing.run import ImportRun
from bookstore.core.jobs import JobRun, enqueue
from bookstore.core.models import Revision
from bookstore.readers.bulk.accounts import is_catch_all
from bookstore.readers.emails import shop_key
from bookstore.readers.history import id_digest, kept_since
from bookstore.readers.models import OptOut, Reader, Sale
from bookstore.readers.order import take_position

VISIT = "~visit-"  # Begins the receipt that is made up for a reader's lines of one day.
NO_FINGERPRINT = "~"  # Begins the random text that stands in that unique column.
SALES_PER_TRANSACTION = 5000

# The last chance to add up, by reader, the sales before `until`.
about_to_unlink = Signal()


def hidden_receipts(receipts: Iterable[str]) -> dict[str, str]:
    """What is stored for each number. A refund or a repeated line can still find its sale."""
    numbers = set(receipts) - {""}
    key = shop_key() if numbers else b""
    return {number: f"~{_digest(key, f'receipt {number}')}" for number in numbers}


def visit_receipt(salt: bytes, reader: object, moment: datetime | None) -> str:
    """The salt is never stored, so nobody can work this out again."""
    return VISIT + _digest(salt, f"{reader} {moment and moment.astimezone(UTC).date()}")


def kept_account(account: str) -> str:
    """A till's name may stay. Any other account that was taken for shared may be a person's."""
    return account if is_catch_all(account) else ""


def no_fingerprint() -> str:
    return NO_FINGERPRINT + secrets.token_hex(15)


@transaction.atomic
def opt_out(*, reader: Reader) -> None:
    """For good: their past sales and loans are unlinked, and so is each later one as it comes."""
    lock_topic("sales")
    take_position(reader.pk)
    OptOut.objects.get_or_create(pk=id_digest(reader.external_id))
    reader.clicks.all().delete()
    reader.book_views.all().delete()
    reader.experiments.all().delete()
    theirs = Q(reader=reader) | Q(account=reader.external_id, unlinked=None)
    _unlink(Sale.objects.filter(theirs), Sale.Unlinked.ON_REQUEST, secrets.token_bytes())


def queue_unlinking() -> None:
    if _overdue().exists():
        enqueue(unlink_old_sales, key="unlink old sales")


def unlink_old_sales(run: JobRun) -> dict[str, Any]:
    if not (since := kept_since()):
        return {"unlinked": 0}
    about_to_unlink.send(Sale, until=since)

    def left() -> QuerySet[Sale]:  # Midnight may pass meanwhile, or staff may lift the limit.
        return _overdue().exclude(occurred_at__gte=since)

    salt, turns, last, count = secrets.token_bytes(), ImportRun(), 0, 0
    total = left().count()
    while batch := list(
        left()
        .filter(pk__gt=last)
        .order_by("pk")
        .values_list("pk", flat=True)[:SALES_PER_TRANSACTION]
    ):
        with turns.batch():
            lock_topic("sales")
            sales = left().filter(pk__range=(batch[0], batch[-1]))
            # Among all the others of their day, these no longer stand out.
            sales.exclude(unlinked=None).update(unlinked=Sale.Unlinked.BY_AGE)
            _unlink(sales, Sale.Unlinked.BY_AGE, salt)
        last, count = batch[-1], count + len(batch)
        run.report("Unlinking old sales and loans", count / max(total, count))
    return {"unlinked": count}


def _overdue() -> QuerySet[Sale]:
    """Nothing shows that a sale with no date is recent."""
    if not (since := kept_since()):
        return Sale.objects.none()
    old = Sale.objects.filter(Q(occurred_at__lt=since) | Q(occurred_at=None))
    return old.exclude(unlinked=Sale.Unlinked.BY_AGE)


def _unlink(sales: QuerySet[Sale], why: Sale.Unlinked, salt: bytes) -> None:
    rows = list(sales.values_list("pk", "reader", "receipt", "account", "occurred_at"))
    hidden = hidden_receipts(row[2] for row in rows)
    update_rows(
        Sale,
        ["reader_id", "position", "file_line", "unlinked", "fingerprint", "receipt", "account"],
        (
            (
                *(None, 0, None, why.value, no_fingerprint()),
                hidden.get(receipt) or (visit_receipt(salt, reader, moment) if reader else ""),
                "" if reader else account and kept_account(account),
                pk,
            )
            for pk, reader, receipt, account, moment in rows
        ),
    )
    # In this order: a model whose activity is older than the first still holds these sales.
    Revision.bump(Revision.Topic.UNLINKING)
    Revision.bump(Revision.Topic.ACTIVITY)


def _digest(key: bytes, text: str) -> str:
    return hmac.digest(key, text.encode(), "sha256").hex()[:20]
