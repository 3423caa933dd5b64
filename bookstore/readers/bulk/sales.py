"""Many purchases, refunds and loans at once."""

from collections import Counter
from collections.abc import Collection, Sequence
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
from bookstore.readers.bulk.sale_matching import Origin, SaleRow, StoredSale, match_sales
from bookstore.readers.bulk.tally import Tally
from bookstore.readers.credits import credit_sales
from bookstore.readers.models import Sale
from bookstore.readers.totals import Additions, recount_totals

MAX_QUANTITY = 100_000
_KINDS = set(Sale.Kind.values)
_COLUMNS = (
    *("kind", "book_id", "quantity", "receipt", "reader_id", "account", "position"),
    *("occurred_at", "date_unread", "price", "recommendation_id"),
    *("fingerprint", "file_digest", "file_line"),
)


def record_sales(
    *,
    rows: Sequence[SaleRow],
    origin: Origin = Origin(),  # noqa: B008
    dry_run: bool = False,
    order: SharedOrder | None = None,
) -> Tally:
    """Two identical rows are two sales, and giving those two again adds nothing.

    Sales to catch-all accounts, the usual ones and those named, are stored with no reader.
    """
    tally = Tally()
    with writing(unless=dry_run):
        books = existing_books(row.book_id for row in rows)
        for index, row in enumerate(rows):
            if problem := _problem(row) or (row.book_id not in books and BOOK_GONE):
                tally.errors[index] = problem
        usable = [index for index in range(len(rows)) if index not in tally.errors]
        if not dry_run:
            lock_topic("sales")  # A retry may arrive while the first call is still writing.
        new, stored = match_sales(rows, usable, origin)
        changes = {
            sale.pk: news for index, sale in stored.items() if (news := _news(rows[index], sale))
        }
        tally.added, tally.changed = len(new), len(changes)
        tally.unchanged = len(usable) - len(new) - len(changes)
        names = set(filter(origin.is_reader, {rows[index].reader for index in new.values()}))
        readers = Readers(names, create=True, dry_run=dry_run, order=order)
        tally.new_readers = readers.created
        if (new or changes) and not dry_run:
            last = Sale.objects.aggregate(last=Max("pk", default=0))["last"]
            _write(rows, new, readers, origin.file_digest)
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


def _write(
    rows: Sequence[SaleRow], lines: dict[str, int], readers: Readers, digest: int | None
) -> None:
    adapt = connection.ops.adapt_datetimefield_value
    copies: Counter[int] = Counter()
    sales = []
    for fingerprint, index in lines.items():
        row = rows[index]
        reader = readers.pks.get(row.reader)
        sales.append(
            (
                *(str(row.kind), row.book_id, row.quantity, row.stored_receipt),
                *(reader, "" if reader else row.reader),
                readers.take_position(reader, index) if reader else 0,
                *(adapt(row.occurred_at), row.date_unread),
                *(None if row.price is None else str(row.price), row.recommendation_id),
                *(fingerprint, digest, row.file_line),
            )
        )
        copies[row.book_id] += row.quantity
    readers.save_positions()
    additions = Additions()
    for book, count in copies.items():
        additions.add_copies(book, count)
    additions.save()
    insert_rows(Sale, _COLUMNS, sales)
