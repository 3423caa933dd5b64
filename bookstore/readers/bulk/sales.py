"""Many purchases, refunds and loans at once."""

import hashlib
from collections import Counter
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple

from django.db import connection, transaction

from bookstore.core.batches import batched
from bookstore.core.bulk import insert_rows, lock_topic, rows_among, writing
from bookstore.core.models import Revision
from bookstore.readers.bulk.accounts import is_catch_all, is_placeholder
from bookstore.readers.bulk.participants import (
    BOOK_GONE,
    Readers,
    SharedOrder,
    existing_books,
    id_problem,
)
from bookstore.readers.bulk.tally import Tally
from bookstore.readers.models import Sale
from bookstore.readers.totals import Additions, recount_totals

MAX_QUANTITY = 100_000
_KINDS = set(Sale.Kind.values)


class SaleRow(NamedTuple):
    book_id: int  # The primary key.
    reader: str = ""  # The external id.
    receipt: str = ""
    quantity: int = 1  # Negative for a refund.
    occurred_at: datetime | None = None
    kind: str = Sale.Kind.PURCHASE.value
    # What the line called the book (`BookRef.spelling`), which outlives a merge of books.
    item: str = ""
    event_id: str = ""  # If the sender has one, it alone tells this sale from every other.


def record_sales(
    *,
    rows: Sequence[SaleRow],
    catch_all: Collection[str] = (),
    dry_run: bool = False,
    order: SharedOrder | None = None,
    file_digest: int | None = None,
) -> Tally:
    """Two identical rows are two sales, and giving those two again adds nothing.

    Sales to catch-all accounts, the usual ones and those named, are stored with no reader.
    """
    tally = Tally()
    with writing(unless=dry_run):
        lines = _fingerprinted(rows, tally)
        if not dry_run:
            lock_topic("sales")  # A retry may arrive while the first call is still writing.
        for (fingerprint,) in rows_among(Sale, ["fingerprint"], "fingerprint", list(lines)):
            del lines[fingerprint]
        tally.added = len(lines)
        tally.unchanged = len(rows) - len(lines) - len(tally.errors)
        names = {rows[index].reader for index in lines.values()}.difference(catch_all)
        readers = Readers(
            {name for name in names if not is_catch_all(name)},
            create=True,
            dry_run=dry_run,
            order=order,
        )
        tally.new_readers = readers.created
        if lines and not dry_run:
            _write(rows, lines, readers, file_digest)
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


def _fingerprinted(rows: Sequence[SaleRow], tally: Tally) -> dict[str, int]:
    """The index of each usable row, by its fingerprint."""
    books = existing_books(row.book_id for row in rows)
    seen: Counter[str] = Counter()
    lines: dict[str, int] = {}
    for index, row in enumerate(rows):
        if problem := _problem(row) or (row.book_id not in books and BOOK_GONE):
            tally.errors[index] = problem
            continue
        moment = row.occurred_at.timestamp() if row.occurred_at else ""
        item = row.item or f"#{row.book_id}"
        line = f"{row.kind}\0{row.reader}\0{row.receipt}\0{item}\0{row.quantity}\0{moment}"
        seen[line] += 1
        identity = f"event\0{row.event_id}" if row.event_id else f"{line}\0{seen[line]}"
        lines.setdefault(hashlib.blake2b(identity.encode(), digest_size=16).hexdigest(), index)
    return lines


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
        book, name, receipt, quantity, moment, kind, _, _ = rows[index]
        reader = readers.pks.get(name)
        receipt = "" if is_placeholder(receipt) else receipt
        position = readers.take_position(reader, index) if reader else 0
        sales.append(
            (
                str(kind),
                book,
                reader,
                receipt,
                quantity,
                adapt(moment),
                position,
                fingerprint,
                digest,
            )
        )
        copies[book] += quantity
    readers.save_positions()
    additions = Additions()
    for book, count in copies.items():
        additions.add_copies(book, count)
    additions.save()
    columns = ["kind", "book_id", "reader_id", "receipt", "quantity", "occurred_at", "position"]
    insert_rows(Sale, [*columns, "fingerprint", "file_digest"], sales)
    Revision.bump(Revision.Topic.ACTIVITY)
