"""Many purchases, refunds and loans at once."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from django.db import connection, transaction
from django.db.models import Max

from bookstore.core.batches import batched
from bookstore.core.bulk import insert_rows, lock_topic, update_values, writing
from bookstore.core.models import Revision
from bookstore.readers.bulk.participants import (
    BOOK_GONE,
    Readers,
    SharedOrder,
    existing_books,
    id_problem,
)
from bookstore.readers.bulk.sale_matching import FilePass, Origin, SaleRow, StoredSale, match_sales
from bookstore.readers.bulk.tally import Tally
from bookstore.readers.credits import credit_sales
from bookstore.readers.history import kept_since, opted_out_among
from bookstore.readers.models import Sale
from bookstore.readers.totals import Additions, recount_totals
from bookstore.readers.unlinking import hidden_receipts, kept_account, no_fingerprint, visit_receipt

MAX_QUANTITY = 100_000
_KINDS = set(Sale.Kind.values)
_COLUMNS = (
    *("kind", "book_id", "quantity", "occurred_at", "date_unread", "price", "recommendation_id"),
    "file_digest",
    *("receipt", "reader_id", "account", "position", "fingerprint", "file_line", "unlinked"),
)


def record_sales(
    *,
    rows: Sequence[SaleRow],
    origin: Origin = Origin(),  # noqa: B008
    dry_run: bool = False,
    order: SharedOrder | None = None,
    file_pass: FilePass | None = None,
) -> Tally:
    """Two identical rows are two sales, and giving those two again adds nothing.

    Sales to catch-all accounts, the usual ones and those named, are stored with no reader.
    Those that are too old, or whose reader has opted out, are stored already unlinked.
    """
    tally, file_pass = Tally(), file_pass or FilePass()
    with writing(unless=dry_run):
        books = existing_books(row.book_id for row in rows)
        for index, row in enumerate(rows):
            if problem := _problem(row) or (row.book_id not in books and BOOK_GONE):
                tally.errors[index] = problem
        usable = [index for index in range(len(rows)) if index not in tally.errors]
        if not dry_run:
            lock_topic("sales")  # A retry may arrive while the first call is still writing.
        new, stored = match_sales(rows, usable, origin, file_pass)
        changes = {
            sale.pk: news for index, sale in stored.items() if (news := _news(rows[index], sale))
        }
        tally.added, tally.changed = len(new), len(changes)
        tally.unchanged = len(usable) - len(new) - len(changes)
        unlinked = _to_unlink(rows, new.values())
        linked = {rows[index].reader for index in new.values() if index not in unlinked}
        names = set(filter(origin.is_reader, linked))
        readers = Readers(names, create=True, dry_run=dry_run, order=order)
        tally.new_readers, tally.buyers, tally.unlinked = readers.created, names, len(unlinked)
        if (new or changes) and not dry_run:
            last = Sale.objects.aggregate(last=Max("pk", default=0))["last"]
            _write(rows, new, readers, unlinked, origin, file_pass.salt)
            if unlinked:
                added = Sale.objects.filter(pk__gt=last).exclude(unlinked=None)
                file_pass.take(added.values_list("pk", flat=True))
            update_values(Sale, changes)
            credit_sales(Sale.objects.filter(pk__gt=last))
            for batch in batched(changes):
                credit_sales(Sale.objects.filter(pk__in=batch))
            Revision.bump(Revision.Topic.ACTIVITY)
    return tally


def take_back_sales(*, file_digest: int) -> int:
    """Deletes the sales and loans that one file added, and returns their number."""
    sales = list(Sale.objects.filter(file_digest=file_digest).values_list("book_id", "pk"))
    for batch in batched(sorted(sales)):
        delete_sales(sale_ids=[pk for _, pk in batch])
    return len(sales)


@transaction.atomic
def delete_sales(*, sale_ids: Collection[int]) -> None:
    lock_topic("sales")
    sales = Sale.objects.filter(pk__in=sale_ids)
    book_ids = list(sales.values_list("book_id", flat=True))
    sales.delete()
    recount_totals(book_ids)
    Revision.bump(Revision.Topic.ACTIVITY)


def _news(row: SaleRow, sale: StoredSale) -> dict[str, Any]:
    """What a line adds to a sale that is already stored. An event is never changed."""
    news: dict[str, Any] = {}
    if row.event_id:
        return news
    if row.price not in (None, sale.price):
        news["price"] = row.price
    if row.recommendation_id not in ("", sale.recommendation_id):
        news["recommendation_id"] = row.recommendation_id
    if row.occurred_at and sale.date_unread:
        news |= {"occurred_at": row.occurred_at, "date_unread": False}
    return news


def quantity_problem(quantity: int) -> str:
    if 0 < abs(quantity) <= MAX_QUANTITY:
        return ""
    return f"A quantity is from 1 to {MAX_QUANTITY:,}, or negative for a refund."


def _problem(row: SaleRow) -> str:
    if row.kind not in _KINDS:
        return f"The kind is one of: {', '.join(Sale.Kind.values)}."
    return (
        quantity_problem(row.quantity)
        or id_problem(row.reader, "reader's id")
        or id_problem(row.receipt, "receipt")
    )


def _to_unlink(rows: Sequence[SaleRow], indexes: Iterable[int]) -> dict[int, int]:
    """The `Sale.Unlinked` of each row that may not be stored with its reader."""
    since, opted_out = kept_since(), opted_out_among(row.reader for row in rows)
    causes = {}
    for index in indexes if since or opted_out else ():
        row = rows[index]
        if since and not (row.occurred_at and row.occurred_at >= since):
            causes[index] = Sale.Unlinked.BY_AGE.value
        elif row.reader in opted_out:
            causes[index] = Sale.Unlinked.ON_REQUEST.value
    return causes


def _write(
    rows: Sequence[SaleRow],
    lines: dict[str, int],
    readers: Readers,
    unlinked: dict[int, int],
    origin: Origin,
    salt: bytes,
) -> None:
    hidden = hidden_receipts(rows[index].stored_receipt for index in unlinked)
    adapt = connection.ops.adapt_datetimefield_value
    copies: Counter[int] = Counter()
    sales = []
    for fingerprint, index in lines.items():
        row = rows[index]
        whose: tuple[Any, ...]
        if index in unlinked:
            receipt = hidden.get(row.stored_receipt, "")
            if not receipt and origin.is_reader(row.reader):
                receipt = visit_receipt(salt, row.reader, row.occurred_at)
            kept = fingerprint if row.event_id else no_fingerprint()  # An event's names no reader.
            whose = (receipt, None, kept_account(row.reader), 0, kept, None, unlinked[index])
        else:
            reader = readers.pks.get(row.reader)
            place = readers.take_position(reader, index) if reader else 0
            account = "" if reader else row.reader
            whose = (row.stored_receipt, reader, account, place, fingerprint, row.file_line, None)
        sales.append(
            (
                *(str(row.kind), row.book_id, row.quantity),
                *(adapt(row.occurred_at), row.date_unread),
                *(None if row.price is None else str(row.price), row.recommendation_id),
                *(origin.file_digest, *whose),
            )
        )
        copies[row.book_id] += row.quantity
    readers.save_positions()
    additions = Additions()
    for book, count in copies.items():
        additions.add_copies(book, count)
    additions.save()
    insert_rows(Sale, _COLUMNS, sales)
